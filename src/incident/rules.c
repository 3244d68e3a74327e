#include "incident/rules.h"

#include "base/clock.h"
#include "session/evidence.h"

#define RETRY_DELAY_MS (2 * MINUTE_MS)
#define LIMIT_SPACING_MS (5 * MINUTE_MS)
#define OVERDUE_MS (20 * MINUTE_MS)

static bool has_progressed(const struct entry *entry, const struct situation *situation)
{
    return situation->transcript->reply_ms > entry->reply_mark_ms;
}

static enum drop_reason owner_objection(const struct entry *entry,
                                        const struct situation *situation)
{
    if (entry->stop_requested)
        return DROP_OPERATOR_STOP;
    if (!entry->forced && !situation->live && situation->death == DEATH_OPERATOR)
        return DROP_OPERATOR_STOP;
    /* A dead session's interrupt may be a shed's own Ctrl+C. */
    if (situation->declined || (situation->interrupted && !entry->launch))
        return DROP_DECLINED;
    return DROP_NONE;
}

enum drop_reason rule_revalidate(const struct entry *entry, const struct situation *situation)
{
    if (situation->unknown)
        return entry->stop_requested ? DROP_OPERATOR_STOP : DROP_NONE;
    if (situation->stale)
        return DROP_STALE;
    /* A message does not revive a stalled goal, so its entry outlives any other progress. */
    if (has_progressed(entry, situation) && !situation->goal_to_resume)
        return DROP_PROGRESSED;
    if (owner_objection(entry, situation))
        return owner_objection(entry, situation);
    bool is_unstuck = entry->queued_for == QUEUED_FOR_STUCK && situation->live && !situation->stuck;
    bool rouse_has_begun = entry->forced || entry->unstick.interrupted || entry->wake_id;
    if (is_unstuck && !rouse_has_begun)
        return DROP_PROGRESSED;
    if (situation->unwatched)
        return DROP_NONE;
    if (situation->unbound)
        return DROP_BINDING;
    if (situation->elsewhere)
        return DROP_ELSEWHERE;
    if (situation->cwd_missing)
        return DROP_CWD_MISSING;
    if (situation->live)
        return entry->launch && !situation->live_is_ours ? DROP_LIVE_SESSION : DROP_NONE;
    if (!entry->launch && !situation->restartable)
        return DROP_ENDED;
    return situation->successor && !entry->forced ? DROP_LIVE_SESSION : DROP_NONE;
}

static bool is_delivered(const struct attempt *wake, const struct situation *situation)
{
    if (wake->delivered_ms)
        return true;
    if (wake->act == ACT_GOAL_WAKE)
        return situation->goal_updated_ms != wake->before.goal_ms;
    /* A client that goes on with the turn by itself, as it starts, is sent no line on top. */
    if (wake->act == ACT_LAUNCH && situation->transcript->resumed_ms > wake->before.line_ms)
        return true;
    return text_equal(situation->transcript->token, wake->token);
}

static bool is_answered(const struct entry *entry, const struct attempt *wake,
                        const struct situation *situation)
{
    if (wake->act != ACT_GOAL_WAKE && text_equal(situation->transcript->token, wake->token))
        return situation->transcript->token_answered;
    return has_progressed(entry, situation);
}

static bool is_rejected(const struct entry *entry, const struct attempt *wake,
                        const struct situation *situation)
{
    const struct rejection *rejection = &situation->transcript->rejection;
    return rejection->at_ms != wake->before.rejection_ms && !has_progressed(entry, situation) &&
           (rejection->token ? text_equal(rejection->token, wake->token)
                             : rejection->at_ms && !is_delivered(wake, situation));
}

enum settlement rule_settle(const struct entry *entry, const struct attempt *wake,
                            const struct situation *situation, int64_t now)
{
    struct effect effect = {
        .arrived = is_delivered(wake, situation),
        .rejected = is_rejected(entry, wake, situation),
        .unreadable = situation->unreadable,
        .hopeless = situation->window_ended,
        .answered = is_answered(entry, wake, situation),
        .unjudged = situation->unknown,
        .live = situation->live,
        .interrupted = situation->interrupted,
        .lost_work = situation->lost_work,
        .naps = situation->naps,
    };
    return settlement_of(wake, &effect, now);
}

static int64_t rung(const int64_t *minutes, size_t count, int64_t attempts)
{
    size_t index = attempts < 1 ? 0 : (size_t)attempts - 1;
    return minutes[index < count ? index : count - 1] * MINUTE_MS;
}

static int64_t wait_after_error(int64_t attempts)
{
    static const int64_t minutes[] = {5, 15, 30, 60};
    return rung(minutes, COUNT_OF(minutes), attempts);
}

int64_t rule_next_attempt(const struct entry *entry, const struct config *config, int64_t now)
{
    static const int64_t after_kill[] = {2, 4, 8, 16, 30};
    switch (entry->queued_for) {
    case QUEUED_FOR_REAP:
    case QUEUED_FOR_STUCK:
        if (entry->attempts < config->resume_queue.max_attempts)
            return now + rung(after_kill, COUNT_OF(after_kill), entry->attempts);
        break;
    case QUEUED_FOR_LIMIT:
        if (entry->attempts < config->limit_resume.max_attempts)
            return now + LIMIT_SPACING_MS;
        break;
    case QUEUED_FOR_RETRY:
        if (entry->attempts < config->resume_queue.max_retry_attempts)
            return now + wait_after_error(entry->attempts);
        break;
    }
    return 0;
}

bool rule_admits_refusal(const struct refusal *refusal, const struct config *config)
{
    bool has_tries =
        !refusal->retries || refusal->retries < config->resume_queue.max_retry_attempts;
    bool may_wait = config->limit_resume.enabled || stop_of(refusal->error_type) == STOP_PARKED;
    return !refusal->declined && ((refusal->remedy == REMEDY_RETRY && has_tries) ||
                                  (refusal->remedy == REMEDY_WAIT && may_wait));
}

bool rule_admits_death(const struct session *session)
{
    /* A mute session's stop has had its one admission, and the owner may have cancelled it. */
    return death_is_restartable(session->death) && evidence_warrants_restart(session->evidence) &&
           session->transcript.turn != TURN_MUTE;
}

bool rule_reopens(const struct session *session, const struct config *config)
{
    bool wanted = session->death == DEATH_REBOOT
                      ? config->resume_queue.restore_idle
                      : session->site.orphaned && death_is_restartable(session->death);
    bool can_be_reopened = !session->alive && !session->job && session->path;
    return wanted && can_be_reopened && queue_is_armed(config) &&
           !session_is_stopped_by_owner(session);
}

const char *rule_model(const struct transcript *transcript)
{
    return transcript->refusal.limit == LIMIT_MODEL ? transcript->refusal.model : transcript->model;
}

bool rule_limit_has_lifted(const struct entry *entry, const struct trouble *limit,
                           const char *model, int64_t asked_ms)
{
    if (stop_of(limit->type) == STOP_PARKED)
        return false;
    /* A request can slip through while a limit closes. */
    if (asked_ms < limit->since_ms + MINUTE_MS && asked_ms <= entry->created_ms)
        return false;
    if (!trouble_stands(limit) || limit->remedy != REMEDY_WAIT || asked_ms <= limit->since_ms)
        return false;
    if (limit->limit != LIMIT_MODEL)
        return !limit->model || text_equal(limit->model, model);
    return model_is_covered(limit->model, model);
}

void rule_schedule(struct entry *entry, int64_t due_ms, const struct config *config)
{
    entry->due_ms = due_ms;
    entry->expires_ms = due_ms + config->resume_queue.ttl_ms;
    entry->held_by = GUARD_NONE;
    entry->held_ms = 0;
    entry->hold_reported = entry->audited = false;
}

static enum error_effect take_limit(struct entry *entry, const struct refusal *refusal,
                                    bool answers_wake, const struct config *config, int64_t now)
{
    /* A reset that has already passed must not zero the attempts, or they would never run out. */
    bool is_news =
        answers_wake
            ? (refusal->resets_ms > entry->resets_ms || refusal->resets_ms > now) &&
                  refusal->resets_ms > refusal->event_ms
            : refusal->resets_ms != entry->resets_ms || entry->queued_for != QUEUED_FOR_LIMIT;
    entry->queued_for = QUEUED_FOR_LIMIT;
    entry->resets_ms = refusal->resets_ms;
    if (!is_news)
        return answers_wake ? EFFECT_FAILED_ATTEMPT : EFFECT_NONE;
    entry->attempts = 0;
    int64_t lifts = refusal->resets_ms > refusal->event_ms ? refusal->resets_ms : refusal->event_ms;
    rule_schedule(entry, lifts + config->limit_resume.grace_ms, config);
    return EFFECT_NEW_WAIT;
}

enum error_effect rule_take_error(struct entry *entry, const struct refusal *refusal,
                                  bool answers_wake, const struct config *config, int64_t now)
{
    if (refusal->declined)
        return answers_wake ? EFFECT_FAILED_ATTEMPT : EFFECT_NONE;
    if (!rule_admits_refusal(refusal, config))
        return EFFECT_NEEDS_OWNER;
    if (refusal->remedy == REMEDY_WAIT)
        return take_limit(entry, refusal, answers_wake, config, now);
    if (!answers_wake && entry->due_ms)
        return EFFECT_NONE;
    /* The attempts after a reset stay on that ladder, whatever error they meet. */
    if (entry->queued_for != QUEUED_FOR_LIMIT)
        entry->queued_for = QUEUED_FOR_RETRY;
    if (answers_wake)
        return EFFECT_FAILED_ATTEMPT;
    int64_t delay_ms = refusal->retries ? wait_after_error(refusal->retries) : RETRY_DELAY_MS;
    rule_schedule(entry, earlier_of(refusal->event_ms, now) + delay_ms, config);
    return EFFECT_NEW_WAIT;
}

enum act rule_act(const struct entry *entry, const struct situation *situation)
{
    bool way_is_unmade = !entry->unstick.attempt_id;
    bool is_stuck = situation->turn_open && (entry->forced || situation->stuck);
    if (!situation->live)
        return ACT_LAUNCH;
    if (way_is_unmade && entry->unstick.may_interrupt && is_stuck)
        return ACT_INTERRUPT;
    if (way_is_unmade && entry->forced && situation->needs_compacting)
        return ACT_COMPACT;
    return situation->goal_to_resume ? ACT_GOAL_WAKE : ACT_WAKE;
}

bool rule_may_wake(const struct entry *entry, const struct config *config)
{
    return entry->forced || queue_is_armed(config);
}

static bool stops_ttl(enum guard guard)
{
    return guard == GUARD_PAUSED || guard == GUARD_QUOTA || guard == GUARD_RESERVE ||
           guard == GUARD_UNWATCHED;
}

void rule_hold(struct entry *entry, enum guard guard, const struct control *control, int64_t now)
{
    if (guard == entry->held_by)
        return;
    if (stops_ttl(entry->held_by) && now > entry->held_ms)
        entry->expires_ms += now - entry->held_ms;
    /* A pause began when the owner said so, however late a tick sees it. */
    int64_t paused_since = control->paused_ms > entry->due_ms ? control->paused_ms : entry->due_ms;
    entry->held_ms = guard == GUARD_PAUSED && !stops_ttl(entry->held_by) ? paused_since : now;
    entry->held_by = guard;
}

bool rule_expired(const struct entry *entry, int64_t now)
{
    return now >= entry->expires_ms && !stops_ttl(entry->held_by);
}

bool rule_overdue(const struct entry *entry, struct naps naps, int64_t now)
{
    return entry->held_by != GUARD_NONE && !entry->hold_reported &&
           now >= awake_for(naps, entry->due_ms, OVERDUE_MS);
}
