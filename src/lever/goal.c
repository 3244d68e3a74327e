/* Changing a goal's status, and reading back what the client's store shows. */
#include "act/act.h"
#include "lever/parts.h"
#include "words/failure.h"

struct goal_change {
    const char *from, *to; /* the client's statuses. With no goal: NULL before, "none" after */
    bool changed;
};

static bool await_effect(struct actor *actor, const struct attempt *attempt,
                         struct goal_change *change, struct error *err)
{
    const struct context *ctx = actor->ctx;
    const char *id = attempt->session_id;
    struct observation seen;
    if (!await_outcome(actor, &attempt, err))
        return false;
    change->changed = attempt->outcome == OUTCOME_DONE;
    if (change->changed && observe_stored(ctx, ctx->arena, actor_census(actor), id, &seen))
        change->to = seen.goal ? goal_status_names[seen.goal->status] : "none";
    return db_ok(ctx->db, err);
}

/* Codex would take these, and reopen a goal that is done. */
static bool has_effect(enum goal_verb verb, enum goal_status status)
{
    return verb == GOAL_CLEAR ||
           (status != GOAL_COMPLETE && status != (verb == GOAL_RESUME ? GOAL_ACTIVE : GOAL_PAUSED));
}

static bool steer(struct actor *actor, const char *session_id, enum goal_verb verb,
                  struct goal_change *change, struct error *err)
{
    const struct context *ctx = actor->ctx;
    struct act_request request = {.act = ACT_GOAL, .ordered = true, .verb = verb};
    struct subject subject;
    const struct observation *seen = &subject.seen;
    struct act_result result;
    actor_recount(actor, true);
    if (!actor_look(actor, ctx->arena, (struct purpose){.session_id = session_id}, &subject) ||
        !seen->live)
        return fail(err, EX_REFUSED, "%s is not running",
                    session_name_of(ctx, session_id, session_id));
    if (seen->account->goals_problem)
        return fail(err, EX_DATAERR, "%s", seen->account->goals_problem);
    if (!seen->goal)
        return true;
    change->from = change->to = goal_status_names[seen->goal->status];
    if (!has_effect(verb, seen->goal->status))
        return true;
    if (!act_attempt(actor, ctx->arena, &subject, request, &result, err))
        return false;
    if (!result.attempt || result.attempt->outcome == OUTCOME_FAILED)
        return fail(
            err, EX_REFUSED, "nothing was sent: %s",
            failure_words(ctx, result.attempt ? &result.attempt->failure : &result.verdict.why));
    if (!await_effect(actor, result.attempt, change, err))
        return false;
    event_write(ctx->db, ctx->now, EV_GOAL_STEERED,
                keys_join(ctx->arena, session_keys(ctx->arena, &seen->session),
                          KEYS(KEY("verb", goal_verb_names[verb]), KEY("from", change->from),
                               KEY("to", change->to), KEY("by", context_by(ctx)))));
    return true;
}

/* Of a peer's sessions, the one that has a goal. */
static const struct session *choose(const struct context *ctx, const char *name, struct error *err)
{
    struct strings ids, with_goal = {0};
    if (!sessions_meant(ctx, name, &ids, err))
        return NULL;
    struct census census = census_take(ctx, ctx->arena, false);
    const struct session *chosen = NULL;
    LIST_EACH (id, ids) {
        const struct session *session = session_load(ctx->db, ctx->arena, *id);
        const struct account *account =
            session ? census_account(census, session->runtime, session->root) : NULL;
        bool has_goal = account && session->alive && goals_find(account->goals, *id);
        if (has_goal)
            LIST_ADD(ctx->arena, &with_goal, *id);
        if (has_goal || (session && (!chosen || !runtime_of(chosen->runtime)->goals)))
            chosen = session;
    }
    if (with_goal.count > 1)
        error_set(err, EX_REFUSED, "%s has several goals; name one of: %s", name,
                  strings_join(ctx->arena, with_goal, ", "));
    else if (!chosen)
        error_set(err, EX_REFUSED, "%s has no live session", name);
    return with_goal.count > 1 ? NULL : chosen;
}

bool lever_goal(struct context *ctx, const struct order *order, struct error *err)
{
    const struct session *session = sweep_now(ctx, err) ? choose(ctx, order->target, err) : NULL;
    if (!session)
        return false;
    if (!runtime_of(session->runtime)->goals) {
        order_reply(order, "unsupported: %s sessions have no goals",
                    runtime_names[session->runtime]);
        return fail(err, EX_REFUSED, "%s", "");
    }
    struct goal_change change = {0};
    struct actor actor = {.ctx = ctx};
    bool steered =
        actor_begin(&actor, err) && steer(&actor, session->id, order->verb, &change, err);
    if (!actor_end(&actor, steered, err))
        return false;
    if (change.changed)
        order_reply(order, "%s → %s%s", change.from, change.to,
                    text_equal(change.from, change.to) ? " (it was resumed, and stalled again)"
                                                       : "");
    else if (!change.from)
        order_reply(order, "unchanged: there is no goal");
    else
        order_reply(order, "unchanged: the goal is still %s", change.from);
    return change.changed || ctx->dry_run || fail(err, EX_REFUSED, "%s", "");
}
