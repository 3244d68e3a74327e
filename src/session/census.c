#include "session/census.h"

#include "runtime/hook.h"

#include <unistd.h>

struct census census_accounts(struct arena *arena, const struct config *config)
{
    struct census census = {0};
    for (int runtime = 0; runtime < RUNTIME_COUNT; runtime++) {
        LIST_EACH (root, config->roots[runtime])
            LIST_ADD(arena, &census, (struct account){.runtime = runtime, .root = *root});
    }
    return census;
}

static struct pids known_holders(struct db *db, struct arena *arena, const char *root)
{
    struct pids known = {0};
    struct rows rows = db_query(db, SQL("SELECT DISTINCT json_extract(live, '$.process.pid') FROM "
                                        "sessions WHERE alive AND root = ?",
                                        root));
    while (rows_next(&rows))
        LIST_ADD(arena, &known, rows_int(&rows, 0));
    return known;
}

static struct lives lives_with_memo(struct db *db, struct arena *arena, const char *root)
{
    struct lives lives = {0};
    struct strings rows = db_strings(
        db, arena,
        SQL("SELECT live FROM sessions WHERE alive AND root = ? AND instr(live, '\"memo\":')",
            root));
    LIST_EACH (row, rows) {
        struct live live;
        record_decode(arena, &live_shape, *row, &live);
        LIST_ADD(arena, &lives, live);
    }
    return lives;
}

static void leave_out_fetches(const struct context *ctx, struct arena *arena, struct lives *lives)
{
    size_t kept = 0;
    LIST_EACH (live, *lives) {
        bool is_fetch =
            live->job && text_ends(live->cwd, "/" REFRESH_FOLDER) &&
            text_equal(path_resolve(arena, live->cwd),
                       path_resolve(arena, path_join(arena, ctx->state_dir, REFRESH_FOLDER)));
        if (!is_fetch)
            lives->items[kept++] = *live;
    }
    lives->count = kept;
}

void census_survey(const struct context *ctx, struct arena *arena, struct account *account,
                   bool thorough)
{
    const struct runtime *runtime = runtime_of(account->runtime);
    struct live_query query = {.root = account->root,
                               .known = known_holders(ctx->db, arena, account->root),
                               .thorough = thorough};
    if (query.known.count > 0)
        query.last = lives_with_memo(ctx->db, arena, account->root);
    struct error err;
    account->thorough = thorough;
    if (!runtime->find_live(arena, &query, &account->lives, &err))
        account->lives_problem = text_copy(arena, err.message);
    leave_out_fetches(ctx, arena, &account->lives);
    if (runtime->hook)
        hooks_find(arena, hook_folder(arena, ctx->state_dir), account->lives);
    if (runtime->goals && !runtime->goals->read(arena, account->root, &account->goals, &err))
        account->goals_problem = text_copy(arena, err.message);
}

struct census census_take(const struct context *ctx, struct arena *arena, bool thorough)
{
    struct census census = census_accounts(arena, &ctx->config);
    LIST_EACH (account, census)
        census_survey(ctx, arena, account, thorough);
    return census;
}

const struct account *census_account(struct census census, enum runtime_id runtime,
                                     const char *root)
{
    LIST_EACH (account, census) {
        if (account->runtime == runtime && text_equal(account->root, root))
            return account;
    }
    return NULL;
}

static bool outranks(const struct live *a, const struct live *b)
{
    return a->superseded != b->superseded ? b->superseded : a->process.start > b->process.start;
}

const struct live *census_holder(struct census census, const char *session_id,
                                 const struct account **account)
{
    const struct live *holder = NULL;
    LIST_EACH (candidate, census) {
        LIST_EACH (live, candidate->lives) {
            if (text_equal(live->session_id, session_id) && (!holder || outranks(live, holder))) {
                holder = live;
                *account = candidate;
            }
        }
    }
    return holder;
}

struct pids census_fence(struct arena *arena, struct census census, struct processes all)
{
    struct pids fence = {0};
    LIST_ADD(arena, &fence, getpid());
    LIST_EACH (account, census) {
        LIST_EACH (live, account->lives)
            LIST_ADD(arena, &fence, live->process.pid);
        LIST_EACH (pid, account->lives.daemons)
            LIST_ADD(arena, &fence, *pid);
    }
    LIST_EACH (process, all) {
        if (process_is_tmux_server(process))
            LIST_ADD(arena, &fence, process->id.pid);
    }
    return fence;
}
