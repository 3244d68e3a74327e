#include "watch/sessionless.h"

#include "base/clock.h"
#include "base/file.h"
#include "runtime/dialog_text.h"
#include "session/peers.h"
#include "store/fault.h"
#include "watch/blind.h"

#include <string.h>

/* Which clients there are */

/* npm installs some as NAME.exe or NAME-PLATFORM, and Nix as .NAME-wrapped. */
static bool find_runtime(const struct process_info *process, enum runtime_id *runtime)
{
    for (int id = 0; id < RUNTIME_COUNT; id++) {
        const char *program = runtime_of(id)->program,
                   *name = process->name + (*process->name == '.');
        const char *rest = text_starts(name, program) ? name + strlen(program) : NULL;
        if (rest && (!*rest || name_matches(".exe -x86* -aarch* -wrap*", rest))) {
            *runtime = id;
            return true;
        }
    }
    return false;
}

/* Codex takes its thread before the dialogs that hold its first prompt back. */
static bool holds_conversation(const struct sweep *sweep, struct process process)
{
    LIST_EACH (account, sweep->census) {
        LIST_EACH (live, account->lives) {
            if (process_equal(live->process, process) &&
                (live->status != LIVE_UNSTATED || live->path || live->job || live->shared))
                return true;
        }
    }
    return false;
}

/* A client may start its own program again, as a helper or for a job, or be only its wrapper. */
static bool has_kin(const struct sweep *sweep, const struct process_info *process)
{
    enum runtime_id runtime;
    LIST_EACH (other, sweep->processes) {
        if (other->terminal != process->terminal || other->id.pid == process->id.pid ||
            other->stopped || !find_runtime(other, &runtime))
            continue;
        bool is_near = process->terminal || other->id.pid == process->parent;
        if (other->parent == process->id.pid || (is_near && holds_conversation(sweep, other->id)))
            return true;
    }
    return false;
}

static bool is_owners(const struct context *ctx, enum runtime_id runtime, struct strings variables)
{
    LIST_EACH (variable, variables) {
        const char *value = strchr(*variable, '=');
        if (value && strings_contain(ctx->config.roots[runtime], value + 1))
            return true;
    }
    return text_equal(strings_lookup(variables, "HOME"), path_home());
}

static bool may_show_thread(const struct context *ctx, const struct sessionless *client)
{
    struct process process = client->process.id;
    return db_int(ctx->db,
                  SQL("SELECT 1 FROM sessions WHERE alive AND json_extract(live, '$.shared') AND"
                      " runtime = ?1 AND coalesce(json_extract(link, '$.client.pid') = ?2,"
                      " cwd = ?3 AND json_extract(transcript, '$.line_ms') > ?4)",
                      runtime_names[client->runtime], process.pid, client->cwd,
                      process_started_ms(process)));
}

static bool is_rouses_window(const struct context *ctx, const struct pane *pane)
{
    return db_int(ctx->db, SQL("SELECT 1 FROM attempts WHERE json_extract(start, '$.pane.id') = ?"
                               " AND json_extract(start, '$.pane.server_pid') = ? AND session_id IN"
                               " (SELECT session_id FROM incidents WHERE ended_ms = 0)",
                               pane->id, pane->server_pid));
}

static const char *root_in(struct arena *arena, enum runtime_id runtime, struct strings variables)
{
    const char *moved = strings_lookup(variables, runtime_root_variables[runtime]);
    return text_or(config_root_at(arena, runtime, moved),
                   path_resolve(arena, runtime_default_roots[runtime]));
}

static bool describe(const struct sweep *sweep, const struct process_info *process,
                     struct sessionless *client)
{
    const struct context *ctx = sweep->ctx;
    struct arena *arena = ctx->arena;
    struct strings argv, variables;
    struct error unseen;
    int64_t pid = process->id.pid;
    *client = (struct sessionless){.process = *process};
    if (!find_runtime(process, &client->runtime) || !process_is_ours(pid) ||
        holds_conversation(sweep, process->id) || has_kin(sweep, process) ||
        !process_environment(arena, pid, &variables, &unseen) ||
        !is_owners(ctx, client->runtime, variables) ||
        !process_arguments(arena, pid, &argv, &unseen))
        return false;
    client->use = runtime_of(client->runtime)->use_of(arena, argv);
    if (!process->terminal && client->use != USE_JOB)
        return false;
    client->root = root_in(arena, client->runtime, variables);
    client->cwd = process_cwd(arena, pid);
    if (process->terminal)
        client->pane = pane_from_environment(arena, variables);
    return client->cwd && peer_of(arena, &ctx->config, client->cwd) &&
           !may_show_thread(ctx, client) && !is_rouses_window(ctx, &client->pane);
}

struct sessionless_list sessionless_find(struct sweep *sweep)
{
    struct sessionless_list found = {0};
    struct processes all = sweep_processes(sweep);
    struct sessionless client;
    LIST_EACH (process, all) {
        if (describe(sweep, process, &client))
            LIST_ADD(sweep->ctx->arena, &found, client);
    }
    return found;
}

/* Their dialogs */

static struct fault_id dialog_fault(struct arena *arena, const struct sessionless *client)
{
    return FAULT(FAULT_DIALOG, process_label(arena, &client->process));
}

bool sessionless_is_at_dialog(const struct context *ctx, const struct sessionless *client)
{
    return fault_stands(ctx->db, dialog_fault(ctx->arena, client));
}

struct sighting {
    bool known;
    const char *dialog; /* its text; NULL if none is open */
    int64_t touched_ms; /* when the client began, or last had a key */
};

static struct sighting look_at(const struct context *ctx, const struct sessionless *client)
{
    struct arena *arena = ctx->arena;
    struct pane_view view;
    struct error err;
    if (!client->pane.socket)
        return (struct sighting){.known = true};
    if (!db_commit(ctx->db, &err))
        return (struct sighting){0};
    if (!pane_look(arena, &client->pane, client->process.id, &view, &err))
        return (struct sighting){.known = error_is_missing(&err)};
    bool shows = view.holds_process && !client->process.stopped &&
                 runtime_of(client->runtime)->screen.read(arena, &view) == SCREEN_DIALOG;
    return (struct sighting){true, shows ? dialog_text_of(arena, &view) : NULL,
                             later_of(process_started_ms(client->process.id), view.input_ms)};
}

bool sessionless_may_show_dialog(const struct context *ctx, const struct sessionless *client)
{
    struct sighting seen = look_at(ctx, client);
    return !seen.known || seen.dialog;
}

static bool same_heading(const char *dialog, const char *other)
{
    size_t length = strcspn(dialog, "\n");
    return other && length == strcspn(other, "\n") && strncmp(dialog, other, length) == 0;
}

/* One that has taken its place waits its own time, as the owner has just been there. */
static void review_dialog(struct sweep *sweep, const struct fault *fault)
{
    const struct context *ctx = sweep->ctx;
    struct process process;
    struct process_info info;
    struct sessionless client;
    struct error err;
    bool named = process_from_label(fault->id.about, &process);
    if (named && !process_read(process.pid, &info, &err) && !error_is_missing(&err))
        return;
    bool is_there =
        named && !sweep->rebooted && process_exists(process) && describe(sweep, &info, &client);
    struct sighting seen = is_there ? look_at(ctx, &client) : (struct sighting){.known = true};
    if (seen.known && !same_heading(fault->message, seen.dialog))
        fault_clear(ctx->db, ctx->now, fault->id);
}

/* Returns when to look again, or 0. */
static int64_t consider(const struct context *ctx, const struct sessionless *client)
{
    int64_t wait_ms = ctx->config.notices.prompt_wait_ms;
    int64_t started_ms = process_started_ms(client->process.id);
    if (ctx->now - started_ms < wait_ms)
        return started_ms + wait_ms;
    if (sessionless_is_at_dialog(ctx, client))
        return 0;
    struct sighting seen = look_at(ctx, client);
    if (!seen.dialog)
        return 0;
    if (ctx->now - seen.touched_ms < wait_ms)
        return seen.touched_ms + wait_ms;
    struct fault_id id = dialog_fault(ctx->arena, client);
    fault_raise(ctx->db, ctx->now, id, seen.dialog);
    fault_amend(ctx->db, id, seen.dialog, client->cwd);
    return 0;
}

void sessionless_follow(struct sweep *sweep)
{
    const struct context *ctx = sweep->ctx;
    struct faults faults = faults_load(ctx->db, ctx->arena);
    LIST_EACH (fault, faults) {
        if (fault->id.kind == FAULT_DIALOG)
            review_dialog(sweep, fault);
    }
    sweep->next.dialog_due_ms = sweep->last.dialog_due_ms;
    bool tells_dialogs = ctx->config.notices.enabled;
    if (!sweep->walking && (!tells_dialogs || ctx->now < sweep->last.dialog_due_ms))
        return;
    /* No dialog that opens from now on is due before this. */
    sweep->next.dialog_due_ms = ctx->now + ctx->config.notices.prompt_wait_ms;
    struct sessionless_list clients = sessionless_find(sweep);
    LIST_EACH (client, clients) {
        int64_t due_ms = tells_dialogs ? consider(ctx, client) : 0;
        if (due_ms)
            sweep->next.dialog_due_ms = earlier_of(sweep->next.dialog_due_ms, due_ms);
    }
    if (sweep->walking)
        blind_follow(sweep, clients);
}
