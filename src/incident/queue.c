#include "incident/queue.h"

#include "base/clock.h"
#include "incident/control.h"
#include "incident/entry.h"
#include "incident/pace.h"
#include "incident/phrasing.h"
#include "incident/reserve.h"
#include "session/evidence.h"

enum { REASON_BYTES_MAX = 300 };

static void watch_breaker(const struct context *ctx, const struct attempt *wake)
{
    int64_t until_ms = ctx->now + ctx->config.resume_queue.breaker_cooldown_ms;
    if (failed_launches(ctx->db, control_load(ctx).breaker_wake_id) <
        ctx->config.resume_queue.breaker_threshold)
        return;
    db_run(ctx->db,
           SQL("UPDATE control SET breaker_until_ms = ?, breaker_wake_id = ?", until_ms, wake->id));
    event_write(ctx->db, ctx->now, EV_BREAKER_OPENED, KEYS(KEY("until", until_ms)));
}

static bool is_out_of_restarts(const struct context *ctx, const struct entry *entry)
{
    return restarts_today(ctx->db, entry->session_id, ctx->now) >=
           ctx->config.resume_queue.max_resurrections;
}

void queue_hold(const struct context *ctx, struct entry *entry, struct failure why)
{
    if (why.guard == entry->held_by)
        return;
    struct control control = control_load(ctx);
    if (why.guard == GUARD_PROBE_FAILED || entry->held_by == GUARD_PROBE_FAILED)
        entry->failure = failure_of_problem(ctx->arena, why.problem);
    rule_hold(entry, why.guard, &control, ctx->now);
    entry_save(ctx, entry);
    entry_event(ctx, entry, EV_RESUME_HELD,
                KEYS(KEY("held_by", why.guard ? guard_names[why.guard] : NULL)));
}

void queue_note_overdue(const struct context *ctx, struct entry *entry, enum guard guard)
{
    entry->hold_reported = true;
    entry_save(ctx, entry);
    entry_event(ctx, entry, EV_RESUME_OVERDUE,
                KEYS(KEY("held_by", guard_names[guard]), KEY("due", entry->due_ms)));
}

void queue_note_open_window(const struct context *ctx, struct entry *entry, struct failure failure)
{
    if (entry->hold_reported)
        return;
    entry->failure = failure;
    queue_note_overdue(ctx, entry, GUARD_DIALOG);
}

void queue_note_start(const struct context *ctx, struct entry *entry, const struct attempt *wake,
                      int64_t reply_ms)
{
    entry->wake_id = wake->id;
    entry->attempts++;
    entry->launch = wake->act == ACT_LAUNCH;
    entry->hold_reported = false;
    entry->reply_mark_ms = reply_ms;
    entry_change(ctx, entry, ON_START, DROP_NONE);
    entry_event(ctx, entry, EV_WAKE_STARTED,
                KEYS(KEY("method", act_names[wake->act]), KEY("attempt", entry->attempts),
                     KEY("token", wake->token)));
    entry_log_limit(ctx, entry, "nudged");
}

void queue_fail_attempt(const struct context *ctx, struct entry *entry, struct attempt *wake,
                        enum outcome outcome, struct failure failure)
{
    attempt_end(ctx->db, ctx->now, wake, outcome, failure);
    if (wake->act == ACT_LAUNCH && outcome == OUTCOME_FAILED)
        watch_breaker(ctx, wake);
    entry->failure = failure;
    int64_t due = rule_next_attempt(entry, &ctx->config, ctx->now);
    if (entry->stop_requested) {
        entry_change(ctx, entry, ON_INVALIDATE, DROP_OPERATOR_STOP);
    } else if (!due) {
        entry_change(ctx, entry, ON_GIVE_UP, DROP_ATTEMPTS);
    } else {
        rule_schedule(entry, due, &ctx->config);
        entry_change(ctx, entry, ON_RETURN, DROP_NONE);
        entry_event(ctx, entry, EV_WAKE_FAILED,
                    KEYS(KEY("attempt", entry->attempts),
                         KEY("detail", ctx->phrasing->failure(ctx, &failure)), KEY("due", due)));
        entry_log_limit(ctx, entry, "retry");
    }
}

static void note_delivery(const struct context *ctx, struct entry *entry, struct attempt *wake)
{
    if (wake->delivered_ms)
        return;
    wake->delivered_ms = ctx->now;
    attempt_save(ctx->db, wake);
    /* It is a live session again, and how it next ends is judged afresh. */
    entry->launch = entry->job;
    entry->forced = false;
    entry->unstick =
        (struct unstick){.ordered = entry->unstick.ordered,
                         .paused_goal = entry->unstick.paused_goal && wake->act != ACT_GOAL_WAKE};
    entry_save(ctx, entry);
    entry_event(ctx, entry, EV_WAKE_DELIVERED, KEYS(KEY("token", wake->token)));
}

static void note_answer(const struct context *ctx, struct entry *entry, struct attempt *wake,
                        const struct situation *situation)
{
    note_delivery(ctx, entry, wake);
    attempt_end(ctx->db, ctx->now, wake, OUTCOME_DONE, failure_of(FAILURE_NONE));
    entry->failure = failure_of(FAILURE_NONE);
    if (wake->act == ACT_GOAL_WAKE || !situation->live || !situation->goal_to_resume) {
        entry_change(ctx, entry, ON_ANSWER, DROP_NONE);
        return;
    }
    /* The conversation is back, but its goal is still stalled: that is a wake of its own. */
    entry->attempts = entry->wake_id = 0;
    rule_schedule(entry, ctx->now, &ctx->config);
    entry_change(ctx, entry, ON_RETURN, DROP_NONE);
    entry_update(ctx, entry);
}

/* The wake worked, but "resumed" would be untrue. How it died decides whether the entry stands. */
static void note_second_death(const struct context *ctx, struct entry *entry, struct attempt *wake,
                              const struct situation *situation)
{
    note_delivery(ctx, entry, wake);
    attempt_end(ctx->db, ctx->now, wake, OUTCOME_DONE, failure_of(FAILURE_NONE));
    entry->queued_for = QUEUED_FOR_REAP;
    entry->launch = situation->restartable;
    entry->reply_mark_ms = situation->transcript->reply_ms;
    entry->attempts = entry->wake_id = entry->resets_ms = 0;
    rule_schedule(entry, ctx->now, &ctx->config);
    if (entry->launch && !entry->stop_requested && is_out_of_restarts(ctx, entry))
        entry_change(ctx, entry, ON_GIVE_UP, DROP_RESURRECTION_CAP);
    else
        entry_change(ctx, entry, ON_RETURN, DROP_NONE);
}

static void settle(const struct context *ctx, struct entry *entry, struct attempt *wake,
                   const struct situation *situation)
{
    switch (rule_settle(entry, wake, situation, ctx->now)) {
    case SETTLE_DELIVERED:
        note_delivery(ctx, entry, wake);
        break;
    case SETTLE_DONE:
        note_answer(ctx, entry, wake, situation);
        break;
    case SETTLE_DIED_AGAIN:
        note_second_death(ctx, entry, wake, situation);
        break;
    case SETTLE_SILENT:
        wake->silence_reported = true;
        attempt_save(ctx->db, wake);
        entry_event(ctx, entry, EV_WAKE_SILENT, KEYS(KEY("token", wake->token)));
        break;
    case SETTLE_LOST:
        queue_fail_attempt(ctx, entry, wake, OUTCOME_FAILED, failure_of(FAILURE_UNANSWERED));
        break;
    case SETTLE_INTERRUPTED:
        attempt_end(ctx->db, ctx->now, wake, OUTCOME_FAILED, failure_of(FAILURE_NONE));
        entry_change(ctx, entry, ON_INVALIDATE, DROP_DECLINED);
        break;
    case SETTLE_WAIT:
    case SETTLE_MISSING:
    case SETTLE_REJECTED:
        break;
    }
    if (entry->status == STATUS_STARTING && rule_expired(entry, ctx->now) &&
        (wake->silence_reported || entry->hold_reported))
        entry_change(ctx, entry, ON_GIVE_UP, DROP_EXPIRED);
}

void queue_review(const struct context *ctx, struct arena *arena, struct entry *entry,
                  const struct situation *situation)
{
    struct attempt *wake = attempt_load(ctx->db, arena, entry->wake_id);
    if (wake && entry->status == STATUS_STARTING)
        settle(ctx, entry, wake, situation);
    else if (wake && wake->outcome == OUTCOME_FAILED && entry->status == STATUS_QUEUED &&
             rule_settle(entry, wake, situation, ctx->now) == SETTLE_DONE)
        note_answer(ctx, entry, wake, situation);
    enum drop_reason why =
        entry->status == STATUS_QUEUED ? rule_revalidate(entry, situation) : DROP_NONE;
    if (why) {
        entry->failure = failure_of(FAILURE_NONE);
        entry_change(ctx, entry, ON_INVALIDATE, why);
    }
}

struct entry entry_for(const struct incident *incident, const struct session *session,
                       enum queued_for queued_for, int64_t now)
{
    const struct transcript *transcript = &session->transcript;
    return (struct entry){
        .incident_id = incident->id,
        .session_id = session->id,
        .personality = session->personality,
        .runtime = session->runtime,
        .root = session->root,
        .cwd = session->cwd,
        .model = rule_model(transcript),
        .job = session->job,
        .queued_for = queued_for,
        .launch = session->job || (!session->alive && session_is_restartable(session)),
        .evidence = session->evidence,
        .stopped_ms =
            queued_for == QUEUED_FOR_REAP ? incident->step_ms : transcript->refusal.event_ms,
        .reply_mark_ms = transcript->reply_ms,
        .created_ms = now,
    };
}

static void log_wait_for_reset(const struct context *ctx, struct arena *arena,
                               const struct entry *entry)
{
    if (entry->queued_for == QUEUED_FOR_LIMIT && entry->resets_ms)
        entry_event(ctx, entry, EV_LIMIT_PARK,
                    KEYS(KEY("resets_at", entry->resets_ms),
                         KEY("resets_at_iso", clock_format_iso(arena, entry->resets_ms))));
}

/* The least important goes: the newest queued job if the newcomer is not one, else the newcomer. */
static void make_room(const struct context *ctx, struct arena *arena, struct entry *newcomer)
{
    if (db_int(ctx->db, SQL("SELECT count(*) FROM entries WHERE finished_ms = 0")) <=
        ctx->config.resume_queue.max_queue_size)
        return;
    struct entry *job =
        newcomer->job
            ? NULL
            : table_find(
                  ctx->db, arena, &entry_table,
                  SQL("WHERE finished_ms = 0 AND job AND status = 'queued' ORDER BY id DESC"));
    entry_change(ctx, job ? job : newcomer, ON_GIVE_UP, DROP_OVERFLOW);
}

void queue_admit(const struct context *ctx, struct arena *arena, struct entry *entry)
{
    if (!entry_change(ctx, entry, ON_REOPEN, DROP_NONE))
        entry_save(ctx, entry);
    entry_event(ctx, entry, EV_RESUME_QUEUED,
                KEYS(KEY("due", entry->due_ms),
                     KEY("workEvidence", value_json(evidence_json(arena, entry->evidence)))));
    log_wait_for_reset(ctx, arena, entry);
    if (!asker_is_owner(ctx->by) && entry->queued_for == QUEUED_FOR_REAP &&
        is_out_of_restarts(ctx, entry))
        entry_change(ctx, entry, ON_GIVE_UP, DROP_RESURRECTION_CAP);
    else
        make_room(ctx, arena, entry);
}

static bool may_enter(const struct context *ctx, const struct observation *seen,
                      const struct incident *incident)
{
    return ctx->config.resume_queue.enabled && !incident->ended_ms &&
           (!seen->session.job || seen->peer->resume_on_reap) &&
           !session_is_stopped_by_owner(&seen->session);
}

static void take_error_into(const struct context *ctx, struct arena *arena, struct entry *entry,
                            struct attempt *wake, const struct refusal *refusal)
{
    bool waited_for_reset = entry->queued_for == QUEUED_FOR_LIMIT;
    enum error_effect error_effect =
        rule_take_error(entry, refusal, wake != NULL, &ctx->config, ctx->now);
    struct failure failure = {.kind = FAILURE_REFUSED, .error = trouble_from_error(refusal)};
    failure.error.content = NULL;
    if (wake)
        attempt_end(ctx->db, ctx->now, wake, OUTCOME_REFUSED, failure);
    if (error_effect == EFFECT_NEEDS_OWNER) {
        entry->failure = failure;
        bool was_retried =
            stop_is_models_slip(stop_of(refusal->error_type)) || refusal->remedy == REMEDY_RETRY;
        entry_change(ctx, entry, ON_GIVE_UP, was_retried ? DROP_ATTEMPTS : DROP_NEEDS_OWNER);
    } else if (error_effect == EFFECT_NEW_WAIT) {
        entry_change(ctx, entry, ON_RETURN, DROP_NONE);
        entry_update(ctx, entry);
        log_wait_for_reset(ctx, arena, entry);
    } else if (error_effect == EFFECT_FAILED_ATTEMPT && wake) {
        /* Of the wakes that were under way together, only the first to be refused counts. */
        entry->attempts -= pace_was_overtaken(ctx->db, wake);
        queue_fail_attempt(ctx, entry, wake, OUTCOME_REFUSED, failure);
        /* The limit has outlasted its stated reset, so the others wait for this one's next try. */
        if (waited_for_reset && entry->status == STATUS_QUEUED)
            account_limit_set(ctx->db, entry->root, refusal, entry->due_ms);
    }
}

/* The interrupt has wiped out the signs of its work, and paused any goal. `park` may be NULL. */
static void take_parking(struct entry *entry, const struct attempt *park)
{
    if (!park)
        return;
    entry->evidence |= park->before.evidence;
    entry->unstick.paused_goal |= park->before.goal_ms && park->before.goal_status == GOAL_ACTIVE;
}

struct entry *queue_take_error(const struct context *ctx, struct arena *arena,
                               const struct observation *seen, struct incident *incident,
                               struct entry *open)
{
    const struct refusal *refusal = &seen->session.transcript.refusal;
    struct attempt *wake = open && open->status == STATUS_STARTING
                               ? attempt_load(ctx->db, arena, open->wake_id)
                               : NULL;
    /* Our own wake is still on its way, and its outcome comes first. */
    if (wake && !wake->delivered_ms)
        return open;
    incident->troubles[STEP_ERROR].queued = true;
    const struct attempt *park = parking_of(ctx->db, arena, &seen->session);
    if (refusal->remedy == REMEDY_WAIT && !transcript_is_parked(&seen->session.transcript))
        account_limit_set(ctx->db, seen->session.root, refusal,
                          refusal->resets_ms + ctx->config.limit_resume.grace_ms);
    if (open) {
        open->model = rule_model(&seen->session.transcript);
        take_parking(open, park);
        take_error_into(ctx, arena, open, wake, refusal);
        return open;
    }
    incident->past_entry_id = db_int(
        ctx->db, SQL("SELECT max(id) FROM entries WHERE session_id = ?", incident->session_id));
    if (!may_enter(ctx, seen, incident) || !rule_admits_refusal(refusal, &ctx->config))
        return NULL;
    struct entry *entry = NEW(arena, struct entry);
    *entry = entry_for(incident, &seen->session, QUEUED_FOR_RETRY, ctx->now);
    take_parking(entry, park);
    rule_take_error(entry, refusal, false, &ctx->config, ctx->now);
    queue_admit(ctx, arena, entry);
    return entry;
}

struct entry *queue_take_death(const struct context *ctx, struct arena *arena,
                               const struct observation *seen, struct incident *incident,
                               struct entry *open)
{
    const struct session *session = &seen->session;
    bool restartable = session_is_restartable(session) && may_enter(ctx, seen, incident);
    if (open) {
        /* It has run since the entry was made, so how it died before counts no more. */
        open->launch = restartable || (open->job && session->transcript.turn == TURN_MUTE);
        open->evidence |= session->evidence;
        entry_update(ctx, open);
        return open;
    }
    struct entry *entry = incident_entry(ctx->db, arena, incident);
    if (restartable && entry && entry->drop_reason == DROP_ENDED) {
        entry->launch = true;
    } else if (restartable && rule_admits_death(session)) {
        entry = NEW(arena, struct entry);
        *entry = entry_for(incident, session, QUEUED_FOR_REAP, ctx->now);
        rule_schedule(entry, ctx->now, &ctx->config);
    } else {
        return NULL;
    }
    queue_admit(ctx, arena, entry);
    return entry;
}

static void make_due(const struct context *ctx, int64_t entry_id)
{
    db_begin(ctx->db);
    struct entry *entry = entry_load(ctx->db, ctx->arena, entry_id);
    if (entry && entry->status == STATUS_QUEUED) {
        rule_schedule(entry, ctx->now, &ctx->config);
        entry_update(ctx, entry);
    }
}

void queue_release_parked(const struct context *ctx)
{
    struct entries parked = {0};
    TABLE_LIST(ctx->db, ctx->arena, &entry_table,
               SQL("WHERE finished_ms = 0 AND status = 'queued' AND resets_ms > ?1 AND due_ms > ?1"
                   " AND NOT attempts AND (SELECT personality NOT NULL AND json_extract(transcript,"
                   " '$.refusal.error_type') = ?2 FROM sessions WHERE id = session_id)",
                   ctx->now, stop_names[STOP_PARKED]),
               &parked);
    LIST_EACH (stale, parked) {
        if (!reserve_until_ms(ctx, stale->session_id))
            make_due(ctx, stale->id);
    }
}

void queue_note_answer(const struct context *ctx, const char *root, const char *model,
                       int64_t asked_ms)
{
    struct entries waiting = {0};
    if (!model || !asked_ms)
        return;
    TABLE_LIST(
        ctx->db, ctx->arena, &entry_table,
        SQL("WHERE finished_ms = 0 AND status = 'queued' AND cause = 'limit' AND root = ? "
            "AND resets_ms > ?"
            " AND due_ms >= resets_ms AND NOT EXISTS (SELECT 1 FROM attempts WHERE session_id "
            "= entries.session_id"
            " AND entry_id = entries.id AND started_ms < resets_ms)",
            root, ctx->now),
        &waiting);
    LIST_EACH (stale, waiting) {
        const struct incident *incident = incident_load(ctx->db, ctx->arena, stale->incident_id);
        if (incident &&
            rule_limit_has_lifted(stale, &incident->troubles[STEP_ERROR], model, asked_ms))
            make_due(ctx, stale->id);
    }
}

void queue_note_rejection(const struct context *ctx, struct arena *arena, struct entry *entry,
                          struct attempt *wake, const char *reason)
{
    const char *words =
        strings_join(arena, text_split(arena, text_one_line(arena, text_or(reason, "")), ' '), " ");
    entry->failure = (struct failure){
        .kind = FAILURE_HOOK, .shown = *words ? text_clip(arena, words, REASON_BYTES_MAX) : NULL};
    entry->launch = entry->job;
    wake->start.left = wake->act == ACT_LAUNCH;
    attempt_end(ctx->db, ctx->now, wake, OUTCOME_REFUSED, entry->failure);
    if (entry->stop_requested)
        entry_change(ctx, entry, ON_INVALIDATE, DROP_OPERATOR_STOP);
    else
        entry_change(ctx, entry, ON_GIVE_UP, DROP_REJECTED);
}

void queue_rewind(struct db *db, int64_t by_ms, int64_t now)
{
    db_run(db, SQL("UPDATE entries SET due_ms = max(due_ms - ?1, 1), expires_ms = expires_ms - ?1,"
                   " held_ms = max(held_ms - ?1, 0) WHERE finished_ms = 0 AND due_ms > ?2 AND"
                   " (cause != 'limit' OR attempts OR forced)",
                   by_ms, now));
    db_run(db, SQL("UPDATE attempts SET started_ms = min(started_ms, ?1), delivered_ms = "
                   "min(delivered_ms, ?1), ended_ms = min(ended_ms, ?1)"
                   " WHERE max(started_ms, delivered_ms, ended_ms) > ?1",
                   now));
    db_run(db, SQL("UPDATE incidents SET unwatched_ms = min(unwatched_ms, ?1), back_ms = "
                   "min(back_ms, ?1) WHERE ended_ms = 0",
                   now));
    db_run(db, SQL("UPDATE control SET breaker_until_ms = max(breaker_until_ms - ?1, 0),"
                   " muted_until_ms = max(muted_until_ms - ?1, 0)",
                   by_ms));
}
