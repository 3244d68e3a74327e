#include "watch/sessionless.h"

#include "base/file.h"
#include "session/peers.h"

#include <string.h>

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

bool sessionless_describe(const struct sweep *sweep, const struct process_info *process,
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
        if (sessionless_describe(sweep, process, &client))
            LIST_ADD(sweep->ctx->arena, &found, client);
    }
    return found;
}
