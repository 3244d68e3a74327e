#include "wake/runaways.h"

#include "act/act.h"
#include "incident/move.h"

/* An interrupt can miss, between two of a goal's turns. */
enum { TRIES_MAX = 3 };

static struct strings sessions_to_interrupt(const struct context *ctx)
{
    struct strings ids = {0};
    if (!ctx->config.resume_queue.interrupt_stuck)
        return ids;
    struct standings open = standings_where(
        ctx, SQL("WHERE ended_ms = 0 AND json_extract(wait, '$.type') = 'runaway' ORDER BY id"));
    LIST_EACH (it, open) {
        const struct runaway *runaway = &it->incident.troubles[STEP_WAIT].runaway;
        bool is_spent = db_int(
            ctx->db, SQL("SELECT count(*) >= ? OR max(outcome = 'pending') FROM attempts WHERE"
                         " session_id = ? AND started_ms >= ? AND act = 'stop-turn'",
                         TRIES_MAX, it->session->id, runaway->found_ms));
        if (is_runaway_to_interrupt(it, &ctx->config) && !is_spent)
            LIST_ADD(ctx->arena, &ids, it->session->id);
    }
    return ids;
}

bool runaways_await_interrupt(const struct context *ctx)
{
    return sessions_to_interrupt(ctx).count > 0;
}

bool runaways_interrupt(struct actor *actor, struct error *err)
{
    const struct context *ctx = actor->ctx;
    struct strings ids = sessions_to_interrupt(ctx);
    LIST_EACH (id, ids) {
        struct act_result result;
        if (deadline_left(ctx->deadline) < ACT_RESERVE_MS)
            break;
        if (!act_on(actor, ctx->arena, *id, (struct act_request){.act = ACT_STOP_TURN}, &result,
                    err))
            return false;
        if (!result.attempt)
            explain(ctx, "%s is not interrupted: %s", *id, guard_names[result.verdict.why.guard]);
    }
    return db_commit(ctx->db, err);
}
