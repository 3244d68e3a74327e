/* Installing the hook, checking it, and the command that a client runs as it. */
#include "cli/hook.h"

#include "cli/commands.h"
#include "cli/doctor.h"
#include "cli/schedule.h"
#include "hook/wait.h"
#include "runtime/hook.h"

#include <unistd.h>

#define INSTALL_IT "run `rouse hook install`"

struct places {
    struct place {
        const struct runtime_hook *hook;
        const char *root;
        const char *shown; /* the hook's own folder there */
    } * items;
    size_t count;
};

static struct places find_places(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    struct places places = {0};
    for (int id = 0; id < RUNTIME_COUNT; id++) {
        const struct runtime_hook *hook = runtime_of(id)->hook;
        LIST_EACH (root, ctx->config.roots[id]) {
            if (hook && folder_exists(*root))
                LIST_ADD(
                    arena, &places,
                    (struct place){hook, *root, path_abbreviate(arena, hook->place(arena, *root))});
        }
    }
    return places;
}

/* A session's variables can be anything, so what they would decide is written into the command. */
static struct strings own_command(const struct context *ctx)
{
    return STRINGS(ctx->arena, schedule_job(ctx).program, command_hook_wait.name, ctx->state_dir,
                   path_absolute(ctx->arena, ctx->config.path), path_home());
}

bool hook_has_place(const struct context *ctx)
{
    return find_places(ctx).count > 0;
}

/* The last failure is left for the caller to report. */
static void note_failure(bool *ok, const struct error *failure, struct error *err)
{
    if (!*ok)
        error_report(err);
    *err = *failure;
    *ok = false;
}

bool hook_install(const struct context *ctx, struct error *err)
{
    struct arena *arena = ctx->arena;
    struct places places = find_places(ctx);
    struct error failure;
    bool ok = true;
    if (places.count == 0)
        return fail(err, EX_UNAVAILABLE,
                    "Claude Code has no folder here; run it once, or see runtimes.claude.roots");
    if (!ctx->dry_run && !folder_make(hook_folder(arena, ctx->state_dir), err))
        return false;
    LIST_EACH (place, places) {
        const struct runtime_hook *hook = place->hook;
        if (!ctx->dry_run && !hook->install(arena, place->root, own_command(ctx), &failure)) {
            note_failure(&ok, &failure, err);
            continue;
        }
        say("%s the hook in %s. A %s that is running takes it up at %s.",
            ctx->dry_run ? "Would install" : "Installed", place->shown, hook->client, hook->reload);
        const char *obstacle = hook->switched_off(arena, place->root, NULL);
        if (obstacle)
            say("Warning: %s switches it off.", obstacle);
    }
    return ok;
}

bool hook_remove(const struct context *ctx, struct error *err)
{
    struct places places = find_places(ctx);
    struct strings command;
    struct error failure;
    bool ok = true, any = false;
    LIST_EACH (place, places) {
        if (!place->hook->find(ctx->arena, place->root, &command))
            continue;
        any = true;
        if (ctx->dry_run || place->hook->remove(ctx->arena, place->root, &failure))
            say("%s the hook in %s.", ctx->dry_run ? "Would remove" : "Removed", place->shown);
        else
            note_failure(&ok, &failure, err);
    }
    if (!any)
        say("No hook is installed.");
    return ok;
}

/* What is wrong with an installed command, or NULL. */
static const char *flaw_of(const struct context *ctx, struct strings command)
{
    struct arena *arena = ctx->arena;
    struct strings own = own_command(ctx);
    if (command.count == 0)
        return "is damaged";
    const char *program = command.items[HOOK_PROGRAM];
    if (access(program, X_OK) != 0)
        return text_format(arena, "runs %s, which is gone", program);
    if (!text_equal(path_resolve(arena, program), path_resolve(arena, own.items[HOOK_PROGRAM])))
        return text_format(arena, "runs another rouse, %s", program);
    for (size_t i = HOOK_STATE_DIR; i < HOOK_WORDS; i++) {
        if (!text_equal(command.items[i], own.items[i]))
            return text_format(arena, "uses %s in place of %s", command.items[i], own.items[i]);
    }
    return NULL;
}

static void check_place(struct doctor *doctor, const struct place *place)
{
    const struct runtime_hook *hook = place->hook;
    struct arena *arena = doctor->arena;
    struct strings command,
        obstacles = STRINGS(arena, hook->switched_off(arena, place->root, NULL));
    if (!hook->find(arena, place->root, &command)) {
        found_ok(doctor, "none in %s; to answer its prompts outside tmux, " INSTALL_IT,
                 path_abbreviate(arena, place->root));
        return;
    }
    const char *flaw = flaw_of(doctor->ctx, command);
    LIST_EACH (peer, doctor->ctx->config.peers) {
        const char *obstacle = hook->switched_off(arena, place->root, peer->cwd);
        if (obstacle && !strings_contain(obstacles, obstacle))
            LIST_ADD(arena, &obstacles, obstacle);
    }
    if (flaw)
        found(doctor, GRADE_PROBLEM, INSTALL_IT, "%s %s", place->shown, flaw);
    LIST_EACH (obstacle, obstacles)
        found(doctor, GRADE_WARNING, "allow hooks and the plugin \"rouse\" there, or use tmux",
              "%s switches off %s", *obstacle, place->shown);
    if (!flaw && obstacles.count == 0)
        found_ok(doctor, "installed in %s", place->shown);
}

void check_hook(struct doctor *doctor)
{
    struct places places = find_places(doctor->ctx);
    LIST_EACH (place, places)
        check_place(doctor, place);
}

static bool run_hook(struct context *ctx, const struct arguments *args, struct error *err)
{
    const char *verb = args->words.items[0];
    if (text_equal(verb, "install"))
        return hook_install(ctx, err);
    return text_equal(verb, "remove")
               ? hook_remove(ctx, err)
               : fail(err, EX_USAGE, "usage: rouse hook %s", command_hook.synopsis);
}

const struct command command_hook = {
    .name = "hook",
    .synopsis = "install | remove",
    .summary = "tell and answer Claude Code's prompts at once, in any terminal",
    .help = "Gives Claude Code a permission hook, as the plugin skills/rouse in each of its\n"
            "folders; your settings stay as they are. A prompt is then told at once if you are\n"
            "away, and can be answered without tmux. The hook decides nothing by itself, and if\n"
            "it fails, the dialog is as it was. `rouse doctor` checks it.\n"
            "\n"
            "Examples:\n"
            "  rouse hook install\n",
    .min_words = 1,
    .max_words = 1,
    .needs = NEEDS_CONFIG,
    .run = run_hook,
};

/* The client would show a failure to an owner who is in the middle of something else. */
static bool run_hook_wait(struct context *ctx, const struct arguments *args, struct error *err)
{
    return hook_wait(ctx, args->words, err) || !ctx->verbose;
}

const struct command command_hook_wait = {
    .name = "hook-wait",
    .synopsis = "STATE_DIR CONFIG HOME",
    .summary = "wait at the prompt that a client gives on stdin, as its hook",
    .min_words = HOOK_WORDS - HOOK_STATE_DIR,
    .max_words = HOOK_WORDS - HOOK_STATE_DIR,
    .run = run_hook_wait,
};
