#include "act/act.h"

#include "act/deed.h"
#include "act/facts.h"
#include "act/record.h"

static struct purpose purpose_of(const struct subject *subject)
{
    return (struct purpose){subject->seen.session.id, subject->entry ? subject->entry->id : 0,
                            subject->instruction ? subject->instruction->id : 0};
}

static struct verdict refusal(enum guard guard, const char *problem)
{
    return (struct verdict){RULING_NEVER,
                            {.kind = FAILURE_GUARD, .guard = guard, .problem = problem}};
}

static struct process holder_of(const struct subject *subject)
{
    return subject->seen.live ? subject->seen.live->process : (struct process){0};
}

/* Whether what the close look found is still about this session. */
static bool has_changed(const struct subject *then, const struct subject *now,
                        const struct act_request *request)
{
    if (!process_equal(holder_of(then), holder_of(now)))
        return true;
    if (!now->entry)
        return false;
    return then->seen.session.transcript.line_ms != now->seen.session.transcript.line_ms ||
           rule_act(now->entry, &now->situation) != request->act;
}

static struct verdict decide(const struct subject *subject, const struct act_request *request,
                             const struct facts *facts)
{
    return gate_decide(request->act, request_is_ordered(request, subject), facts);
}

/* The close look took time, so all else is read once more, in the transaction of the record. */
static struct act_result look_again(struct actor *actor, struct arena *arena,
                                    struct subject *subject, const struct act_request *request,
                                    const struct probe *probe)
{
    struct subject first = *subject;
    if (!actor_look(actor, arena, purpose_of(&first), subject)) {
        *subject = first;
        return (struct act_result){.verdict = refusal(GUARD_WITHDRAWN, NULL)};
    }
    struct facts facts = facts_find(actor, arena, subject, request);
    facts_close_if(&facts, GUARD_CHANGED, has_changed(&first, subject, request));
    facts_add(&facts, &probe->facts);
    return (struct act_result){.verdict = decide(subject, request, &facts), .facts = facts};
}

static void count(struct actor *actor, const struct attempt *attempt, enum act act)
{
    struct arena *arena = actor->ctx->arena;
    if (act_starts(act)) {
        actor->started = true;
        actor->conditions.known = false;
    } else if (act_wakes(act)) {
        LIST_ADD(arena, &actor->woken, text_copy(arena, attempt->root));
    }
}

static bool record_and_do(struct actor *actor, struct arena *arena, const struct deed *deed,
                          struct act_result *result, struct error *err)
{
    const struct context *ctx = actor->ctx;
    struct error failure;
    struct attempt *attempt = record_start(actor, arena, deed, &failure);
    if (!attempt) {
        result->verdict = refusal(GUARD_PROBE_FAILED, text_copy(arena, failure.message));
        return true;
    }
    if (!db_commit(ctx->db, err))
        return false;
    count(actor, attempt, deed->request->act);
    bool done = ctx->dry_run || deed_do(ctx, arena, deed, attempt, &failure);
    /* Doing it took time, in which other sessions have moved on. */
    actor->census = (struct census){0};
    result->attempt = record_deed(actor, arena, deed, attempt, done ? NULL : &failure);
    return db_commit(ctx->db, err);
}

static bool attempt_once(struct actor *actor, struct arena *arena, struct subject *subject,
                         const struct act_request *request, struct act_result *result,
                         struct error *err)
{
    struct facts facts = facts_find(actor, arena, subject, request);
    *result = (struct act_result){.verdict = decide(subject, request, &facts), .facts = facts};
    bool is_held = result->verdict.ruling && !guard_is_told_last(result->verdict.why.guard);
    if (is_held || request->depth == DEPTH_GLANCE)
        return true;
    if (!db_commit(actor->ctx->db, err))
        return false;
    const struct subject *first = arena_copy(arena, subject, sizeof *subject);
    struct probe probe = probe_take(actor, arena, first, request);
    facts_add(&facts, &probe.facts);
    bool acts = request->depth == DEPTH_ACT;
    if (acts && !decide(subject, request, &facts).ruling)
        actor_recount(actor, act_starts(request->act));
    *result = look_again(actor, arena, subject, request, &probe);
    return !acts || result->verdict.ruling ||
           record_and_do(actor, arena, &(struct deed){subject, request, &probe}, result, err);
}

static bool look_afresh(struct actor *actor, struct arena *arena, const char *session_id,
                        struct subject *subject, struct act_result *result)
{
    *result = (struct act_result){.verdict = refusal(GUARD_UNWATCHED, NULL)};
    return actor_look(actor, arena, (struct purpose){.session_id = session_id}, subject);
}

bool act_attempt(struct actor *actor, struct arena *arena, struct subject *subject,
                 struct act_request request, struct act_result *result, struct error *err)
{
    if (!attempt_once(actor, arena, subject, &request, result, err))
        return false;
    if (result->verdict.why.guard != GUARD_MENU)
        return true;
    /* A limit menu may hide a draft. To close it is an act of its own. */
    struct act_request closing = {.act = ACT_CLOSE_MENU, .ordered = request.ordered};
    request.follows_menu = true;
    if (!attempt_once(actor, arena, subject, &closing, result, err))
        return false;
    return !result->attempt ||
           !look_afresh(actor, arena, subject->seen.session.id, subject, result) ||
           attempt_once(actor, arena, subject, &request, result, err);
}

bool act_on(struct actor *actor, struct arena *arena, const char *session_id,
            struct act_request request, struct act_result *result, struct error *err)
{
    struct subject subject;
    return !look_afresh(actor, arena, session_id, &subject, result) ||
           act_attempt(actor, arena, &subject, request, result, err);
}
