/* Ending the turn of a session that the owner has just stopped. */
#include "act/act.h"
#include "lever/parts.h"
#include "words/failure.h"

static const char *why_not(const struct context *ctx, const struct failure *why)
{
    if (why->guard == GUARD_OPEN_TURN)
        return "its client is waiting to try again by itself";
    return why->guard == GUARD_PROMPT_OPEN
               ? "it is waiting for your answer, which an interrupt would deny"
               : failure_words(ctx, why);
}

bool stop_turn(const struct context *ctx, const struct session *session, bool *was_open,
               struct error *err)
{
    struct actor actor = {.ctx = ctx};
    struct act_request request = {.act = ACT_STOP_TURN, .ordered = true};
    struct act_result result = {0};
    const char *name = session_name(ctx, session);
    bool ok = actor_begin(&actor, err) &&
              act_on(&actor, ctx->arena, session->id, request, &result, err) &&
              (!result.attempt || await_outcome(&actor, &result.attempt, err));
    if (!actor_end(&actor, ok, err))
        return false;
    enum guard guard = result.verdict.why.guard;
    *was_open = guard != GUARD_NO_TURN && guard != GUARD_NOT_RUNNING;
    if (!*was_open)
        return true;
    if (!result.attempt || result.attempt->outcome == OUTCOME_FAILED)
        return fail(err, EX_REFUSED, "%s was not interrupted: %s", name,
                    why_not(ctx, result.attempt ? &result.attempt->failure : &result.verdict.why));
    return ctx->dry_run || result.attempt->outcome == OUTCOME_DONE ||
           fail(err, EX_REFUSED, "%s got the interrupt, but its turn has not ended", name);
}
