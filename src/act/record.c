#include "act/record.h"

#include "act/kill.h"
#include "incident/phrasing.h"
#include "incident/queue.h"
#include "incident/reserve.h"
#include "incident/unstick.h"

enum { SAY_TRIES = 3 };

/* Starting */

static int64_t incident_for(const struct context *ctx, struct arena *arena,
                            const struct subject *subject)
{
    if (subject->entry)
        return subject->entry->incident_id;
    const struct incident *latest = incident_latest(ctx->db, arena, subject->seen.session.id);
    return latest ? latest->id : 0;
}

static struct attempt *attempt_for(const struct context *ctx, struct arena *arena,
                                   const struct subject *subject, const struct act_request *request)
{
    const struct observation *seen = &subject->seen;
    const struct transcript *transcript = &seen->session.transcript;
    struct attempt *attempt = NEW(arena, struct attempt);
    *attempt = (struct attempt){
        .act = request->act,
        .ordered = request_is_ordered(request, subject),
        .session_id = seen->session.id,
        .root = seen->session.root,
        .incident_id = incident_for(ctx, arena, subject),
        .entry_id = subject->entry ? subject->entry->id : 0,
        .instruction_id = subject->instruction ? subject->instruction->id : 0,
        .token = request->token,
        .line = request->line,
        .verb = request->verb,
        .before = {.line_ms = transcript->line_ms,
                   .rejection_ms = transcript->rejection.at_ms,
                   .goal_ms = seen->goal ? seen->goal->updated_ms : 0,
                   .goal_status = seen->goal ? seen->goal->status : GOAL_ACTIVE},
        .started_ms = ctx->now,
    };
    return attempt;
}

static struct start start_of(const struct deed *deed)
{
    const struct entry *entry = deed->subject->entry;
    return (struct start){
        .windowless = deed->probe->plan.windowless,
        .line_follows = entry && deed->probe->plan.line_follows,
        .revival = entry && entry->queued_for == QUEUED_FOR_REAP,
    };
}

static enum death death_by(const struct attempt *attempt)
{
    if (attempt->act == ACT_SHED)
        return attempt->ordered ? DEATH_QUOTA_SHED : DEATH_PRESSURE_SHED;
    return attempt->act == ACT_REAP ? DEATH_IDLE_REAP : DEATH_OPERATOR;
}

static void note_start(const struct context *ctx, struct arena *arena,
                       const struct subject *subject, const struct attempt *attempt)
{
    const struct session *session = &subject->seen.session;
    if (subject->entry)
        queue_hold(ctx, subject->entry, failure_of(FAILURE_NONE));
    if (act_wakes(attempt->act))
        queue_note_start(ctx, subject->entry, attempt, session->transcript.reply_ms);
    else if (subject->entry)
        unstick_begin(ctx, subject->entry, attempt, subject->seen.goal);
    else if (attempt->act == ACT_REOPEN)
        event_write(
            ctx->db, ctx->now, EV_OPEN_STARTED,
            keys_join(arena, session_keys(arena, session), KEYS(KEY("by", context_by(ctx)))));
    else if (subject->instruction)
        instruction_change(ctx, subject->instruction, FATE_SENT, failure_of(FAILURE_NONE));
    else if (act_ends(attempt->act))
        kill_note_start(ctx, arena, session, &attempt->kill);
}

struct attempt *record_start(struct actor *actor, struct arena *arena, const struct deed *deed,
                             struct error *err)
{
    const struct context *ctx = actor->ctx;
    const struct observation *seen = &deed->subject->seen;
    if (deed->request->cut_off)
        return arena_copy(arena, deed->request->cut_off, sizeof(struct attempt));
    struct attempt *attempt = attempt_for(ctx, arena, deed->subject, deed->request);
    if (deed->probe->unsent) {
        attempt->token = deed->probe->unsent->token;
        attempt->line = deed->probe->unsent->line;
    }
    if (attempt->act == ACT_PARK) {
        attempt->before.evidence = observation_evidence(seen, ctx->now);
        attempt->before.reserved_until_ms = reserve_until_ms(ctx, attempt->session_id);
    }
    if (act_starts(attempt->act))
        attempt->start = start_of(deed);
    if (act_ends(attempt->act)) {
        /* A session has one open kill at most, so a second order takes the place of the first. */
        attempt->id = session_open_kill(ctx->db, attempt->session_id);
        attempt->kill.reason = death_by(attempt);
        if (!kill_prepare(ctx, arena, actor->census, seen, &attempt->kill, err))
            return NULL;
    }
    attempt_save(ctx->db, attempt);
    note_start(ctx, arena, deed->subject, attempt);
    return attempt;
}

/* Failing */

static enum fate fate_after(const struct context *ctx, const struct instruction *it,
                            const struct attempt *attempt, enum failure_kind kind)
{
    if (kind == FAILURE_NOT_RECORDED || kind == FAILURE_SESSION_ENDED)
        return FATE_UNCONFIRMED;
    /* Its client still holds the prompt, and goes on with it once it is past its start. */
    if (attempt->act == ACT_NEW && process_exists(attempt->start.process))
        return FATE_UNCONFIRMED;
    /* A client can be slow to redraw, or lose a paste as it starts. */
    bool may_go_again = (attempt->act == ACT_SAY || attempt->act == ACT_NEW) && !attempt->sent &&
                        !attempt->start.process.pid;
    if (may_go_again && it->withdrawn)
        return FATE_CANCELLED;
    int64_t tries = db_int(ctx->db, SQL("SELECT count(*) FROM attempts WHERE session_id = ? AND"
                                        " instruction_id = ? AND act = ?",
                                        it->session_id, it->id, act_names[attempt->act]));
    return may_go_again && tries < SAY_TRIES ? FATE_WAITING : FATE_NOT_APPLIED;
}

static void fail_reopening(const struct context *ctx, struct arena *arena,
                           const struct attempt *attempt, bool say_has_failed)
{
    const struct session *session = session_load(ctx->db, arena, attempt->session_id);
    if (!session)
        return;
    event_write(ctx->db, ctx->now, EV_OPEN_FAILED,
                keys_join(arena, session_keys(arena, session),
                          KEYS(KEY("detail", ctx->phrasing->failure(ctx, &attempt->failure)))));
    if (!say_has_failed && !session_is_stopped_by_owner(session))
        incident_note_failure(ctx, session, ACT_REOPEN, attempt->failure, false);
}

void record_failure(const struct context *ctx, struct arena *arena, struct attempt *attempt,
                    struct failure failure)
{
    struct entry *entry = attempt->entry_id ? entry_load(ctx->db, arena, attempt->entry_id) : NULL;
    struct instruction *it = instruction_load(ctx->db, arena, attempt->instruction_id);
    bool is_awaited = it && !it->finished_ms;
    if (entry && entry->status == STATUS_STARTING && entry->wake_id == attempt->id) {
        queue_fail_attempt(ctx, entry, attempt, OUTCOME_FAILED, failure);
        return;
    }
    attempt_end(ctx->db, ctx->now, attempt, OUTCOME_FAILED, failure);
    if (entry && entry->status == STATUS_QUEUED && entry->unstick.attempt_id == attempt->id)
        unstick_fail(ctx, entry, failure);
    if (attempt->act == ACT_REOPEN)
        fail_reopening(ctx, arena, attempt, is_awaited);
    if (is_awaited)
        instruction_change(ctx, it, fate_after(ctx, it, attempt, failure.kind), failure);
    if (act_ends(attempt->act))
        kill_note_abandoned(ctx, arena, attempt);
}

void record_put_off(const struct context *ctx, struct arena *arena, int64_t id, struct failure why)
{
    db_begin(ctx->db);
    struct attempt *attempt = attempt_load(ctx->db, arena, id);
    if (!attempt || attempt->outcome != OUTCOME_PENDING)
        return;
    attempt_end(ctx->db, ctx->now, attempt, OUTCOME_DROPPED, why);
    struct entry *entry = entry_load(ctx->db, arena, attempt->entry_id);
    if (entry && entry->status == STATUS_STARTING) {
        entry->attempts--;
        entry_change(ctx, entry, ON_RETURN, DROP_NONE);
    }
    struct instruction *it = instruction_load(ctx->db, arena, attempt->instruction_id);
    if (it && it->fate == FATE_SENT)
        instruction_change(ctx, it, FATE_WAITING, why);
}

void record_refused_reopening(const struct context *ctx, struct arena *arena,
                              const struct subject *subject, struct failure why)
{
    struct attempt *attempt =
        attempt_for(ctx, arena, subject, &(struct act_request){.act = ACT_REOPEN});
    attempt_save(ctx->db, attempt);
    note_start(ctx, arena, subject, attempt);
    record_failure(ctx, arena, attempt, why);
}

/* Sending */

/* Whatever may have worked for all that is settled like any other. */
static bool has_surely_failed(const struct attempt *attempt, const struct error *failure)
{
    bool may_have_gone =
        attempt->instruction_id && !act_starts(attempt->act) && failure->status != EX_REFUSED;
    return attempt->outcome == OUTCOME_PENDING && !attempt->delivered_ms &&
           !attempt->start.process.pid && !may_have_gone;
}

static void note_sending(const struct context *ctx, struct arena *arena, const struct deed *deed,
                         struct attempt *attempt)
{
    enum act act = deed->request->act;
    attempt->sent = act != ACT_LAUNCH || !attempt->start.line_follows;
    /* Its client's time to record it starts now. A kill keeps its time, which is the death's. */
    if (!act_ends(act))
        attempt->started_ms = ctx->now;
    attempt_save(ctx->db, attempt);
    if (act == ACT_CLOSE_MENU || act == ACT_CLOSE_WINDOW)
        attempt_end(ctx->db, ctx->now, attempt, OUTCOME_DONE, failure_of(FAILURE_NONE));
    else if (act_ends(act) && !ctx->dry_run && process_exists(attempt->kill.client))
        kill_note_survival(ctx, arena, attempt);
    else if (act_ends(act))
        kill_note_death(ctx, arena, attempt);
}

const struct attempt *record_deed(struct actor *actor, struct arena *arena, const struct deed *deed,
                                  const struct attempt *started, const struct error *failure)
{
    const struct context *ctx = actor->ctx;
    db_begin(ctx->db);
    /* Its window or a sweep may have written to it meanwhile. */
    struct attempt *attempt = attempt_load(ctx->db, arena, started->id);
    if (!attempt)
        return started;
    if (!failure) {
        note_sending(ctx, arena, deed, attempt);
    } else if (has_surely_failed(attempt, failure)) {
        struct failure why = failure_of_problem(arena, failure->message);
        why.kind = act_starts(attempt->act) ? FAILURE_NO_WINDOW : why.kind;
        record_failure(ctx, arena, attempt, why);
    }
    return attempt;
}
