#include "wake/entries.h"

#include "act/act.h"
#include "incident/queue.h"
#include "wake/prompt.h"
#include "words/guard.h"

#define BATCH_MS 250

static void give_up(const struct context *ctx, struct entry *entry, enum drop_reason why,
                    struct failure failure)
{
    entry->failure = failure;
    entry_change(ctx, entry, ON_GIVE_UP, why);
}

static void hold(const struct context *ctx, struct entry *entry, struct failure why)
{
    if (why.guard && why.guard == entry->held_by)
        explain(ctx, "q%lld (%s): still held: %s", (long long)entry->id, entry->personality,
                guard_words(why.guard));
    queue_hold(ctx, entry, why);
    if (rule_expired(entry, ctx->now))
        give_up(ctx, entry, DROP_EXPIRED, why);
    else if (why.guard != GUARD_RESERVE && rule_may_wake(entry, &ctx->config) &&
             rule_overdue(entry, ctx->naps, ctx->now))
        queue_note_overdue(ctx, entry, why.guard);
}

static void note_would_resume(const struct context *ctx, const struct subject *subject,
                              struct failure obstacle)
{
    struct entry *entry = subject->entry;
    entry->failure = obstacle;
    entry->audited = true;
    entry_save(ctx, entry);
    entry_event(ctx, entry, EV_WOULD_RESUME,
                KEYS(KEY("launch", value_bool(!subject->situation.live))));
}

/* Nothing of its session's holds it. */
static void note_late_guard(const struct context *ctx, const struct subject *subject,
                            const struct act_result *result)
{
    struct entry *entry = subject->entry;
    enum guard guard = result->verdict.why.guard;
    struct gap gap = result->facts.of[GUARD_CANNOT_LAUNCH].gap;
    struct failure obstacle = {.kind = gap.kind ? FAILURE_GAP : FAILURE_NONE, .gap = gap};
    hold(ctx, entry, failure_of(FAILURE_NONE));
    if (entry->finished_ms)
        return;
    if (guard == GUARD_UNARMED && !entry->audited)
        note_would_resume(ctx, subject, obstacle);
    else if (guard == GUARD_CANNOT_LAUNCH)
        give_up(ctx, entry, DROP_CANNOT_LAUNCH, obstacle);
    else if (guard == GUARD_WAKE_CAP)
        give_up(ctx, entry, DROP_WAKE_CAP, entry->failure);
}

static void note_verdict(const struct context *ctx, const struct subject *subject,
                         const struct act_result *result)
{
    static const enum drop_reason drops[GUARD_COUNT] = {[GUARD_STOPPED] = DROP_OPERATOR_STOP,
                                                        [GUARD_ELSEWHERE] = DROP_ELSEWHERE,
                                                        [GUARD_NO_FOLDER] = DROP_CWD_MISSING,
                                                        [GUARD_NO_TRANSCRIPT] = DROP_STALE};
    struct failure why = result->verdict.why;
    if (why.guard == GUARD_WITHDRAWN || why.guard == GUARD_CHANGED ||
        ctx->now < subject->entry->due_ms)
        return;
    /* The review drops a cleared conversation's entry, once the sweep has judged that. */
    if (why.guard == GUARD_CLEARED)
        why.guard = GUARD_PROBE_FAILED;
    if (drops[why.guard])
        entry_change(ctx, subject->entry, ON_INVALIDATE, drops[why.guard]);
    else if (guard_is_told_last(why.guard))
        note_late_guard(ctx, subject, result);
    else
        hold(ctx, subject->entry, why);
}

static struct act_request request_for(struct arena *arena, const struct subject *subject)
{
    const struct session *session = &subject->seen.session;
    struct act_request request = {.act = rule_act(subject->entry, &subject->situation),
                                  .verb = GOAL_RESUME};
    if (!act_wakes(request.act))
        return request;
    request.token = random_hex(arena, TOKEN_DIGITS);
    request.line =
        request.act == ACT_GOAL_WAKE
            ? runtime_of(session->runtime)->goals->line(arena, GOAL_RESUME)
            : wake_prompt(arena, subject->entry, session, request.act == ACT_LAUNCH, request.token);
    return request;
}

bool entry_advance(struct actor *actor, struct arena *arena, const struct entry *stale, bool *acted,
                   struct error *err)
{
    const struct context *ctx = actor->ctx;
    struct subject subject;
    struct act_result result;
    if (!actor_look(actor, arena, (struct purpose){stale->session_id, stale->id, 0}, &subject) ||
        subject.entry->status != STATUS_QUEUED)
        return true;
    if (ctx->now < subject.entry->due_ms) {
        explain(ctx, "q%lld (%s): not due for %s", (long long)stale->id, stale->personality,
                clock_format_span(arena, subject.entry->due_ms - ctx->now));
        return true;
    }
    struct act_request request = request_for(arena, &subject);
    bool is_logged = subject.entry->audited && !rule_may_wake(subject.entry, &ctx->config);
    bool is_late = deadline_left(ctx->deadline) < ACT_RESERVE_MS;
    if (is_logged || is_late)
        request.depth = DEPTH_GLANCE;
    if (!act_attempt(actor, arena, &subject, request, &result, err))
        return false;
    enum guard guard = result.verdict.why.guard;
    bool is_undecided = is_late && !is_logged && (!guard || guard_is_told_last(guard));
    if (result.attempt)
        *acted = true;
    else if (!is_undecided)
        note_verdict(ctx, &subject, &result);
    return true;
}

bool entries_advance(struct actor *actor, bool *acted, struct error *err)
{
    const struct context *ctx = actor->ctx;
    struct entries entries = entries_open(ctx->db, ctx->arena);
    int64_t batch = deadline_in(BATCH_MS);
    bool ok = true;
    LIST_EACH (entry, entries) {
        if (!ok || entry->status != STATUS_QUEUED || deadline_left(ctx->deadline) == 0)
            continue;
        struct arena arena = {0};
        ok = entry_advance(actor, &arena, entry, acted, err);
        arena_free(&arena);
        if (ok && deadline_left(batch) == 0) {
            ok = db_commit(ctx->db, err);
            batch = deadline_in(BATCH_MS);
        }
    }
    return ok && db_commit(ctx->db, err);
}
