/* rouse uninstall: takes out what setup put in. */
#include "base/file.h"
#include "chat/listener.h"
#include "cli/commands.h"
#include "cli/hook.h"
#include "cli/schedule.h"
#include "config/proxy.h"
#include "host/local_socket.h"
#include "incident/control.h"
#include "session/launch.h"

#include <unistd.h>

#define STATE_FILES                                                                  \
    "state.db* logs hooks printed restarts reports inbox.jsonl reader-id www locks " \
    "paused " OWN_SOCKET "*"

/* The secrets that setup and serve keep beside the config. */
#define CONFIG_SECRETS "telegram-token* slack-url* discord-url* webhook-url* api-token"

/* In the order of docs/dev/architecture.md. A run that still had one would make the state again. */
static const char *const locks[] = {"sweep",          "resume-tick",    "notify-flush",
                                    "notices-report", LISTEN_NEXT_LOCK, LISTEN_LOCK};

static bool remove_if_there(const struct context *ctx, const char *path, struct error *err)
{
    if (!file_exists(path))
        return true;
    if (!ctx->dry_run && !path_remove(path, err))
        return false;
    say("%s %s.", ctx->dry_run ? "Would remove" : "Removed", path_abbreviate(ctx->arena, path));
    return true;
}

static bool check_state_can_go(const struct context *ctx, struct error *err)
{
    struct arena *arena = ctx->arena;
    struct strings names = {0};
    int64_t server;
    int connection = socket_dial(ctx->state_dir, OWN_SOCKET, &server, &(struct error){0});
    if (connection >= 0) {
        close(connection);
        struct pane own = {.socket = context_path(ctx, OWN_SOCKET)};
        return fail(err, EX_REFUSED,
                    "sessions that rouse started are still open, and are reached through its state "
                    "folder; close them first: %s",
                    pane_show_command(arena, &own));
    }
    if (!folder_list(arena, ctx->state_dir, &names, err))
        return false;
    LIST_EACH (name, names) {
        if (!name_matches(STATE_FILES, *name))
            return fail(err, EX_REFUSED, "%s is not rouse's, so its folder is left as it is",
                        context_path(ctx, *name));
    }
    return true;
}

static bool purge_state(const struct context *ctx, struct error *err)
{
    struct lock held[COUNT_OF(locks)] = {0};
    bool has_locks = !ctx->dry_run && folder_exists(context_path(ctx, "locks")), ok = true;
    for (size_t i = 0; has_locks && ok && i < COUNT_OF(locks); i++)
        ok = context_require_lock(ctx, locks[i], &held[i], err);
    ok = ok && remove_if_there(ctx, ctx->state_dir, err);
    for (size_t i = 0; i < COUNT_OF(locks); i++)
        lock_release(&held[i]);
    struct strings pauses = control_pause_files(ctx);
    LIST_EACH (file, pauses)
        ok = ok && remove_if_there(ctx, *file, err);
    return ok;
}

static bool purge_config(const struct context *ctx, const char *config, struct error *err)
{
    struct arena *arena = ctx->arena;
    const char *folder = path_parent(arena, config);
    struct strings names = {0}, files = STRINGS(arena, config, proxy_path(arena));
    if (!folder_list(arena, folder, &names, err))
        return false;
    /* Elsewhere, a file of such a name may be another program's too. */
    bool is_own_folder = text_equal(path_name(folder), "rouse");
    LIST_EACH (name, names) {
        if (name_matches(CONFIG_SECRETS, *name) && is_own_folder)
            LIST_ADD(arena, &files, path_join(arena, folder, *name));
        else if (name_matches(CONFIG_SECRETS, *name))
            say("Left: %s.", path_abbreviate(arena, path_join(arena, folder, *name)));
    }
    LIST_EACH (file, files) {
        if (!remove_if_there(ctx, *file, err))
            return false;
    }
    if (is_own_folder && !ctx->dry_run)
        rmdir(folder);
    return true;
}

static bool run(struct context *ctx, const struct arguments *args, struct error *err)
{
    struct arena *arena = ctx->arena;
    const char *config = path_absolute(arena, config_path(arena));
    bool purge = option_value(args, "purge");
    struct error broken;
    if (!context_extend(ctx, NEEDS_CONFIG, &broken)) {
        say("Warning: %s; so the hook is looked for only in the usual place.", broken.message);
        ctx->config = config_defaults(arena);
        ctx->config.path = config;
    }
    if (!schedule_remove(ctx, err) || !hook_remove(ctx, err))
        return false;
    if (!purge)
        say("Left: the config, %s, and the state, %s. --purge removes those too.",
            path_abbreviate(arena, config), path_abbreviate(arena, ctx->state_dir));
    else if (!check_state_can_go(ctx, err) || !purge_state(ctx, err) ||
             !purge_config(ctx, config, err))
        return false;
    say("Left: your sessions, any bot or topic at its service, and the programs, which `make "
        "uninstall` or your package manager removes.");
    return true;
}

const struct command command_uninstall = {
    .name = "uninstall",
    .synopsis = "[--purge]",
    .summary = "take out the schedule and the hook",
    .help = "Undoes `rouse setup`, and says what it leaves. No session is touched.\n"
            "\n"
            "Examples:\n"
            "  rouse uninstall\n"
            "  rouse uninstall --purge --dry-run    see what that would remove\n",
    .options =
        (const struct option_spec[]){{"purge", NULL, "also remove the state and the config"}, {0}},
    .run = run,
};
