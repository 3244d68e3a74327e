/* What all instructions share, once they are stored. */
#include "act/settle.h"
#include "lever/parts.h"
#include "wake/instruct.h"
#include "words/failure.h"

#include <string.h>

#define RECORD_WAIT_MS (6 * SECOND_MS)
#define STEP_TIME_MS (10 * SECOND_MS)
#define START_WAIT_MS (15 * SECOND_MS)
enum { POLL_MS = 100, SWEEP_EVERY_MS = 400 };

bool text_fits(const char *text, size_t max_bytes, struct error *err)
{
    return !text || strlen(text) <= max_bytes ||
           fail(err, EX_REFUSED, "the text is %zu bytes long, and at most %zu can be typed",
                strlen(text), max_bytes);
}

/* A fate that is reached here is about to be printed, so no tick need pass it on. */
static bool step(struct context *ctx, const char *session_id, int64_t id, struct error *err)
{
    struct actor actor = {.ctx = ctx};
    bool ok = actor_begin(&actor, err) && clock_now(&ctx->now, err);
    ctx->deadline = deadline_in(STEP_TIME_MS);
    ok = ok && acts_settle(&actor, session_id, err) && instruct_step(&actor, session_id, err);
    if (ok)
        db_run(ctx->db, SQL("UPDATE instructions SET told = 1 WHERE id = ? AND finished_ms", id));
    return actor_end(&actor, ok, err);
}

bool instruction_see_through(struct context *ctx, const struct order *order,
                             const struct instruction *it, struct error *err)
{
    int64_t id = it->id;
    bool starts = it->kind == INSTRUCTION_NEW;
    if (!db_commit(ctx->db, err))
        return false;
    if (order->instruction_id)
        *order->instruction_id = id;
    for (int64_t deadline = 0; !order->store_only; clock_sleep(starts ? SWEEP_EVERY_MS : POLL_MS)) {
        /* Only a sweep finds the session that a newcomer has become. */
        if ((starts && deadline && !sweep_now(ctx, err)) || !step(ctx, it->session_id, id, err))
            return false;
        it = instruction_load(ctx->db, ctx->arena, id);
        if (!it)
            return db_ok(ctx->db, err);
        deadline = deadline ? deadline : deadline_in(starts ? START_WAIT_MS : RECORD_WAIT_MS);
        if (it->fate != FATE_SENT || ctx->dry_run || deadline_left(deadline) == 0)
            break;
    }
    order_reply(order, "%s %s: %s", instruction_label(ctx->arena, it), instruction_subject(ctx, it),
                ctx->dry_run && it->fate == FATE_SENT
                    ? (starts ? "would be started" : "would be sent")
                    : instruction_words(ctx, it));
    if (it->fate == FATE_DENIED && it->answer.text && !it->asking.takes_reason)
        order_reply(order,
                    "Its dialog has no place for your text, which follows as its next prompt.");
    return !it->finished_ms || fate_is_done(it->fate) || fail(err, EX_REFUSED, "%s", "");
}

bool instruction_cancel(const struct context *ctx, const struct order *order, struct error *err)
{
    int64_t id = 0;
    db_begin(ctx->db);
    struct instruction *it =
        text_to_int(order->target + 1, &id) ? instruction_load(ctx->db, ctx->arena, id) : NULL;
    if (!it || !text_equal(instruction_label(ctx->arena, it), order->target))
        return fail(err, EX_REFUSED, "there is no %s; see rouse queue", order->target);
    if (it->fate != FATE_WAITING)
        return fail(err, EX_REFUSED, "too late for %s: %s", order->target,
                    instruction_words(ctx, it));
    instruction_change(ctx, it, FATE_CANCELLED, failure_of(FAILURE_NONE));
    if (!db_commit(ctx->db, err))
        return false;
    order_reply(order, "%s: %s", order->target, instruction_words(ctx, it));
    return true;
}
