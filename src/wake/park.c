#include "wake/park.h"

#include "act/act.h"
#include "incident/reserve.h"
#include "store/fault.h"
#include "words/usage.h"

/* A session that could not be parked may still end its work by itself in this time. */
#define OVERRUN_MS (10 * MINUTE_MS)

static bool keeps_a_reserve(const struct context *ctx)
{
    return ctx->config.usage.reserve_percent && queue_is_armed(&ctx->config);
}

/* A headless run may be one of a loop's, which are each over too soon to be found at work. */
static struct sessions spending_in_reserve(const struct context *ctx)
{
    struct sessions all = {0}, held = {0};
    if (!keeps_a_reserve(ctx) ||
        !db_int(ctx->db, SQL("SELECT 1 FROM usage_windows WHERE reserved_ms")))
        return held;
    TABLE_LIST(ctx->db, ctx->arena, &session_table,
               SQL("WHERE id IN (SELECT id FROM sessions WHERE alive AND (state = 'working' OR"
                   " json_extract(activity, '$.runaway.found_ms')) UNION"
                   " SELECT id FROM sessions WHERE written_ms > ? AND job) AND personality NOT NULL"
                   " AND root IN (SELECT root FROM usage_windows WHERE reserved_ms) ORDER BY id",
                   clock_ms(CLOCK_REALTIME) - OVERRUN_MS),
               &all);
    LIST_EACH (session, all) {
        if (reserve_holding(ctx, ctx->arena, session))
            LIST_ADD(ctx->arena, &held, *session);
    }
    return held;
}

static struct strings overrun_roots(const struct context *ctx)
{
    return db_strings(ctx->db, ctx->arena,
                      SQL("SELECT about FROM faults WHERE kind = ?", fault_names[FAULT_RESERVE]));
}

bool parking_has_work(const struct context *ctx)
{
    return spending_in_reserve(ctx).count > 0 || overrun_roots(ctx).count > 0;
}

/* What holds the parking back is something other than the owner's own doing, or a short wait. */
static bool overruns(const struct context *ctx, const struct session *session,
                     const struct act_result *result)
{
    static const enum guard excuses[] = {GUARD_PAUSED,  GUARD_STOPPED,      GUARD_NO_RESERVE,
                                         GUARD_AT_DESK, GUARD_IN_CALL,      GUARD_PROMPT_OPEN,
                                         GUARD_CHANGED, GUARD_OWNER_PRESENT};
    const struct usage_window *window = reserve_holding(ctx, ctx->arena, session);
    bool is_excused = !window || result->attempt;
    for (size_t i = 0; i < COUNT_OF(excuses); i++)
        is_excused |= result->facts.of[excuses[i]].closed;
    return !is_excused && session->transcript.reply_ms > window->reserved_ms + OVERRUN_MS;
}

bool parking_step(struct actor *actor, struct error *err)
{
    const struct context *ctx = actor->ctx;
    struct sessions sessions = spending_in_reserve(ctx);
    struct strings overrun = {0}, told = overrun_roots(ctx);
    LIST_EACH (session, sessions) {
        if (deadline_left(ctx->deadline) < ACT_RESERVE_MS)
            return db_commit(ctx->db, err);
        struct act_result result;
        if (!act_on(actor, ctx->arena, session->id, (struct act_request){.act = ACT_PARK}, &result,
                    err))
            return false;
        if (!result.attempt)
            explain(ctx, "%s is not parked: %s", session->id,
                    guard_names[result.verdict.why.guard]);
        if (!overruns(ctx, session, &result))
            continue;
        LIST_ADD(ctx->arena, &overrun, session->root);
        fault_raise(ctx->db, ctx->now, FAULT(FAULT_RESERVE, session->root),
                    overrun_words(ctx, session, &result.verdict.why));
    }
    LIST_EACH (root, told) {
        if (!strings_contain(overrun, *root))
            fault_clear(ctx->db, ctx->now, FAULT(FAULT_RESERVE, *root));
    }
    return db_commit(ctx->db, err);
}
