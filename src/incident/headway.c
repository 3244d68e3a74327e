#include "incident/headway.h"

#include "incident/reserve.h"
#include "incident/rules.h"
#include "session/plan.h"

/* After a limit that names no reset, or an error that may pass, a loop should not spin. */
#define ERROR_REST_MS (5 * MINUTE_MS)

static void obstruct(struct headway *headway, enum obstruction obstruction, const char *root,
                     int64_t until_ms)
{
    if (until_ms > headway->until_ms)
        *headway = (struct headway){obstruction, root, until_ms};
}

/* The queue knows only of the limits that watched sessions have met. */
static void add_refusal(const struct context *ctx, struct headway *headway,
                        const struct session *run)
{
    const struct refusal *refusal = &run->transcript.refusal;
    if (!refusal->key || refusal->replayed || stop_of(refusal->error_type))
        return;
    if (refusal->remedy == REMEDY_WAIT && !run->personality)
        obstruct(headway, OBSTRUCTION_LIMIT, run->root,
                 refusal->resets_ms + ctx->config.limit_resume.grace_ms);
    obstruct(headway, OBSTRUCTION_ERROR, run->root,
             earlier_of(refusal->event_ms, ctx->now) + ERROR_REST_MS);
}

static void add_account(const struct context *ctx, struct headway *headway, const char *root,
                        const struct session *run)
{
    const char *model = run ? rule_model(&run->transcript) : NULL;
    obstruct(headway, OBSTRUCTION_LIMIT, root, account_limit_until(ctx->db, root, model, ctx->now));
    const struct usage_window *reserve = reserve_over(ctx, ctx->arena, root, model);
    if (reserve && (!run || session_uses_plan(run)))
        obstruct(headway, OBSTRUCTION_RESERVE, root, reserve->latest.resets_ms);
}

struct headway headway_of(const struct context *ctx, const char *root, const char *folder)
{
    struct headway headway = {.until_ms = ctx->now};
    struct census accounts = census_accounts(ctx->arena, &ctx->config);
    const struct session *run = table_find(
        ctx->db, ctx->arena, &session_table,
        SQL("WHERE job AND cwd = ? AND root = coalesce(?, root) ORDER BY written_ms DESC", folder,
            root));
    if (run) {
        add_refusal(ctx, &headway, run);
        root = run->root;
    }
    LIST_EACH (account, accounts) {
        if (!root || text_equal(root, account->root))
            add_account(ctx, &headway, account->root, run);
    }
    return headway;
}
