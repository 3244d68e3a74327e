#include "session/sessionless.h"

#include "base/file.h"
#include "session/peers.h"

#include <string.h>

/* A list that was read while processes came and went could hold a circle. */
enum { GENERATIONS_MAX = 64 };

/* By the names that its packages give its program. RUNTIME_COUNT if it is no client. */
static enum runtime_id client_of(const struct process_info *process)
{
    const char *name = process->name + (*process->name == '.');
    for (int id = 0; id < RUNTIME_COUNT; id++) {
        const char *program = runtime_of(id)->program;
        if (text_starts(name, program) &&
            (!name[strlen(program)] ||
             name_matches(".exe -x86* -aarch* -wrap*", name + strlen(program))))
            return id;
    }
    return RUNTIME_COUNT;
}

/* The first of its line to be that client, as a wrapper script of the same name is. */
static const struct process_info *outermost(struct processes all,
                                            const struct process_info *process)
{
    const struct process_info *first = process, *at = process;
    for (int i = 0; i < GENERATIONS_MAX && (at = processes_find(all, at->parent)); i++) {
        if (client_of(at) == client_of(process))
            first = at;
    }
    return first;
}

static struct pids clients_with_session(struct arena *arena, struct census census,
                                        struct processes all)
{
    struct pids pids = {0};
    LIST_EACH (account, census) {
        LIST_EACH (live, account->lives) {
            const struct process_info *holder = processes_find(all, live->process.pid);
            LIST_ADD(arena, &pids, live->process.pid);
            if (holder && client_of(holder) != RUNTIME_COUNT)
                LIST_ADD(arena, &pids, outermost(all, holder)->id.pid);
        }
    }
    return pids;
}

static const char *root_in(struct arena *arena, enum runtime_id runtime, struct strings variables)
{
#define ROOT_FOLDER(id, name, variable, folder, ...) folder,
    static const char *const folders[] = {EACH_RUNTIME(ROOT_FOLDER)};
    const char *moved = strings_lookup(variables, runtime_root_variables[runtime]);
    if (!text_starts(moved, "/"))
        return path_resolve(arena, runtime_default_roots[runtime]);
    return path_resolve(arena,
                        folders[runtime] ? path_join(arena, moved, folders[runtime]) : moved);
}

static bool describe(const struct context *ctx, struct arena *arena,
                     const struct process_info *process, struct sessionless *client)
{
    struct strings argv, variables;
    struct error gone;
    int64_t pid = process->id.pid;
    client->cwd = process_is_ours(pid) ? process_cwd(arena, pid) : NULL;
    client->peer = client->cwd ? peer_of(arena, &ctx->config, client->cwd) : NULL;
    if (!client->peer || !process_arguments(arena, pid, &argv, &gone) || argv.count == 0 ||
        !process_environment(arena, pid, &variables, &gone))
        return false;
    client->use = runtime_of(client->runtime)->use_of(arena, argv);
    client->root = root_in(arena, client->runtime, variables);
    if (client->use != USE_JOB && process->terminal)
        client->pane = pane_from_environment(arena, variables);
    const char *home = text_or(strings_lookup(variables, "HOME"), path_home());
    bool serves_a_person = process->terminal || client->use == USE_JOB;
    return client->use != USE_OTHER && serves_a_person &&
           text_equal(path_resolve(arena, home), path_resolve(arena, path_home()));
}

struct sessionless_list sessionless_find(const struct context *ctx, struct arena *arena,
                                         struct census census, struct processes all)
{
    struct sessionless_list list = {0};
    struct pids with_session = clients_with_session(arena, census, all);
    LIST_EACH (process, all) {
        struct sessionless client = {.runtime = client_of(process), .process = process->id};
        if (client.runtime == RUNTIME_COUNT || pids_contain(with_session, process->id.pid) ||
            outermost(all, process) != process || !describe(ctx, arena, process, &client))
            continue;
        LIST_EACH (account, census) {
            if (account->runtime == client.runtime &&
                text_equal(path_resolve(arena, account->root), client.root))
                client.account = account;
        }
        LIST_ADD(arena, &list, client);
    }
    return list;
}
