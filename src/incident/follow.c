#include "incident/follow.h"

#include "base/clock.h"
#include "incident/notices.h"
#include "incident/queue.h"
#include "incident/situation.h"
#include "incident/unstick.h"
#include "incident/wait.h"
#include "session/evidence.h"
#include "session/machine.h"

#include <stdlib.h>

#define LAPSE_MS (3 * DAY_MS)

/* A client writes an error and the stall that it causes within moments of each other. */
#define SAME_MOMENT_MS (30 * SECOND_MS)

enum { OBJECTIVE_MAX_BYTES = 2000 };

struct following {
    const struct context *ctx;
    struct arena *arena;
    struct census census;
    const struct observation *seen;
    const struct session *session;
    struct findings findings;
    struct trouble shown[TROUBLE_KINDS]; /* by the session now */
    struct incident incident;            /* its latest, or {0} */
    struct entry *entry;                 /* the last that was open in this call */
};

/* What the session shows */

/* What is no error is a stop only while the session stands still on it. */
static struct trouble error_trouble(const struct observation *seen)
{
    const struct refusal *refusal = &seen->session.transcript.refusal;
    return stop_of(refusal->error_type) && seen->turn != TURN_MUTE ? (struct trouble){0}
                                                                   : trouble_from_error(refusal);
}

/* A goal is rouse's to resume only if an error that rouse waits out is what stalled it. */
static enum remedy goal_remedy(const struct goal *goal, const struct refusal *refusal)
{
    bool limited = goal->status == GOAL_USAGE_LIMITED && refusal->remedy == REMEDY_WAIT;
    bool blocked = goal->status == GOAL_BLOCKED && refusal->remedy == REMEDY_RETRY &&
                   llabs(goal->updated_ms - refusal->event_ms) <= SAME_MOMENT_MS;
    return refusal->key && (limited || blocked) ? refusal->remedy : REMEDY_OWNER;
}

static struct trouble goal_trouble(struct arena *arena, const struct observation *seen)
{
    const struct goal *goal = seen->goal;
    if (!goal || goal->status < GOAL_BLOCKED || seen->replaced || (!goal->current && !seen->live))
        return (struct trouble){0};
    return (struct trouble){
        .key = text_format(arena, "%s@%lld", text_or(goal->id, ""), (long long)goal->updated_ms),
        .type = goal_status_names[goal->status],
        .content = text_clip(arena, text_or(goal->objective, ""), OBJECTIVE_MAX_BYTES),
        .remedy = goal_remedy(goal, &seen->session.transcript.refusal),
        .since_ms = goal->updated_ms,
    };
}

/* What is new */

static bool is_open(const struct incident *incident)
{
    return incident->id && !incident->ended_ms;
}

static bool has_answered(const struct following *it)
{
    return it->session->transcript.reply_ms > it->incident.reply_mark_ms;
}

static bool has_been_prompted(const struct following *it)
{
    return it->session->transcript.prompt_ms > it->incident.prompt_mark_ms;
}

static bool has_come_back(const struct following *it)
{
    return it->incident.gone && it->session->alive;
}

/* A death while the config left the session out is judged then, and followed once it is back in. */
static bool death_is_new(const struct following *it)
{
    const struct session *session = it->session;
    bool known = session->death == it->incident.death && session->died_ms == it->incident.died_ms;
    bool lately = session->recipe.recorded ? it->ctx->now - session->died_ms < DAY_MS
                                           : session->died_ms >= it->findings.horizon_ms;
    bool is_dead = !session->alive && session->death;
    bool is_recent = it->findings.died || lately || is_open(&it->incident);
    return it->seen->peer && is_dead && is_recent && !known;
}

static bool trouble_is_new(const struct following *it, enum step_kind kind)
{
    const struct trouble *shown = &it->shown[kind], *known = &it->incident.troubles[kind];
    bool left_behind = it->incident.ending == ENDING_CLOSED || it->incident.ending == ENDING_LAPSED;
    if (!it->seen->peer || !shown->key)
        return false;
    if (text_equal(shown->key, known->key))
        return trouble_stands(known) &&
               ((left_behind && has_come_back(it)) || it->incident.ending == ENDING_UNWATCHED);
    return shown->since_ms >= it->findings.horizon_ms || is_open(&it->incident) ||
           (death_is_new(it) && it->session->recipe.recorded);
}

static bool death_is_a_stop(const struct session *session)
{
    return death_is_restartable(session->death) ||
           (session->death == DEATH_ENDED && !session->loss.by_owner && session_lost_work(session));
}

static bool needs_following(const struct following *it)
{
    bool needs = is_open(&it->incident) || (death_is_new(it) && death_is_a_stop(it->session));
    for (int kind = 0; kind < TROUBLE_KINDS; kind++)
        needs |= trouble_stands(&it->incident.troubles[kind]) || trouble_is_new(it, kind);
    return needs;
}

/* What is over */

static bool trouble_is_over(const struct following *it, enum step_kind kind)
{
    const struct transcript *transcript = &it->session->transcript;
    const struct trouble *known = &it->incident.troubles[kind];
    switch (kind) {
    case STEP_ERROR:
        return !text_equal(transcript->refusal.key, known->key) &&
               (has_answered(it) ||
                (!transcript->refusal.key && transcript->reply_ms >= known->since_ms));
    case STEP_GOAL:
        return !it->seen->account->goals_problem &&
               (!it->seen->goal || it->seen->goal->status < GOAL_BLOCKED);
    case STEP_WAIT:
    case STEP_DEATH:
    case STEP_ACT:
        break;
    }
    /* A prompt gets another key once its words can be read. */
    const struct trouble *shown = &it->shown[kind];
    return !text_equal(shown->key, known->key) &&
           !(text_equal(shown->type, known->type) && shown->since_ms == known->since_ms);
}

/* When the work went on, if the transcript says; and it was still stopped at the last sweep. */
static int64_t recovery_ms(const struct following *it)
{
    const struct transcript *transcript = &it->session->transcript;
    int64_t swept_ms = machine_load(it->ctx->db, it->arena).swept_ms;
    int64_t ms =
        transcript->answered_ms >= swept_ms ? transcript->answered_ms : transcript->reply_ms;
    return ms >= swept_ms && ms < it->ctx->now ? ms : it->ctx->now;
}

static void clear_troubles(struct following *it)
{
    for (int kind = 0; kind < TROUBLE_KINDS; kind++) {
        struct trouble *trouble = &it->incident.troubles[kind];
        if (!trouble_stands(trouble) || !trouble_is_over(it, kind))
            continue;
        trouble->over = true;
        /* A prompt also stops waiting when its session ends or fails, which is no recovery. */
        if (kind != STEP_WAIT || (it->seen->live && it->seen->turn != TURN_MUTE))
            notice_recover(it->ctx, it->arena, &it->incident, kind,
                           kind == STEP_ERROR ? recovery_ms(it) : it->ctx->now);
    }
}

static void clear_failure(struct following *it)
{
    const struct failed_act *failed = incident_failure(&it->incident);
    const struct transcript *transcript = &it->session->transcript;
    if (!failed)
        return;
    bool is_back = failed->act == ACT_REOPEN && it->session->alive;
    bool went_on = (failed->act == ACT_ANSWER || failed->act == ACT_SHED) &&
                   transcript->reply_ms > failed->reply_mark_ms;
    /* That the stop itself now needs the owner is the greater news. */
    bool is_overtaken = it->incident.step_kind != STEP_ACT && it->entry &&
                        (it->entry->status == STATUS_GAVE_UP || it->entry->hold_reported);
    if (is_back || went_on || is_overtaken || transcript->prompt_ms > failed->prompt_mark_ms)
        incident_pass_failure(it->ctx, &it->incident, it->session);
}

static bool is_queued(const struct following *it)
{
    return it->entry && !it->entry->finished_ms;
}

/* A prompt is over once it has gone. Other waits can also end in another stop, or be cut short. */
static bool wait_has_passed(const struct following *it)
{
    enum turn turn = it->seen->turn;
    if (wait_of(&it->incident.troubles[STEP_WAIT]) == WAIT_PROMPT || has_answered(it))
        return true;
    const struct entry *entry = incident_entry(it->ctx->db, it->arena, &it->incident);
    return turn != TURN_INTERRUPTED && turn != TURN_MUTE && !it->shown[STEP_WAIT].key &&
           (!entry || entry->drop_reason == DROP_PROGRESSED);
}

/* Its scheduled tasks were all that its death cut off, and opening it brings those back. */
static bool is_scheduled_again(const struct following *it)
{
    return it->incident.step_kind == STEP_DEATH && it->session->alive &&
           (it->incident.evidence & ~(int64_t)EVIDENCE_RECENT_MESSAGE) == EVIDENCE_SCHEDULE;
}

/* The replies of a runaway are no sign that it has been cured. */
static bool is_interrupted_runaway(const struct following *it)
{
    return it->incident.step_kind == STEP_WAIT && it->seen->turn == TURN_INTERRUPTED &&
           wait_of(&it->incident.troubles[STEP_WAIT]) == WAIT_RUNAWAY;
}

static bool has_recovered(const struct following *it)
{
    const struct incident *incident = &it->incident;
    const struct session *session = it->session;
    for (int kind = 0; kind < TROUBLE_KINDS; kind++) {
        if (trouble_stands(&incident->troubles[kind]))
            return false;
    }
    if (incident->step_kind == STEP_ACT || is_interrupted_runaway(it))
        return false;
    bool only_waited = incident->step_kind == STEP_WAIT && (!incident->death || has_answered(it)) &&
                       wait_has_passed(it);
    if (is_queued(it) || it->seen->turn_is_inherited)
        return false;
    bool has_gone_on = has_answered(it) || only_waited || is_scheduled_again(it);
    if (!has_gone_on && incident->step_kind != STEP_GOAL)
        return false;
    return session->alive ||
           (!session_lost_work(session) && (!only_waited || session->transcript.turn == TURN_IDLE));
}

/* An entry that was closed for the owner's sake says so; else the transcript must. */
static enum ending dismissal(const struct following *it, const struct entry *entry)
{
    const struct observation *seen = it->seen;
    const struct incident *incident = &it->incident;
    if (is_queued(it))
        return ENDING_NONE;
    if (entry && entry->drop_reason == DROP_OPERATOR_STOP)
        return ENDING_STOPPED;
    if (entry && entry->job && entry->drop_reason == DROP_LIVE_SESSION && it->session->alive)
        return ENDING_NEWER_RUN;
    bool declined = !entry && trouble_stands(&incident->troubles[STEP_ERROR]) &&
                    it->session->transcript.refusal.declined &&
                    !incident->troubles[STEP_ERROR].overruled;
    bool is_cut = seen->live && seen->turn == TURN_INTERRUPTED && !seen->turn_is_fresh &&
                  !seen->turn_is_inherited;
    bool is_rouses_doing =
        (entry && entry->unstick.ordered) || it->session->activity.runaway.stage != RUNAWAY_GOING;
    bool interrupted =
        is_cut && (has_been_prompted(it) || (incident->step_kind == STEP_WAIT && !is_rouses_doing));
    return declined || interrupted || (entry && entry->drop_reason == DROP_DECLINED)
               ? ENDING_DECLINED
               : ENDING_NONE;
}

/* Not while rouse still means to act, nor before the message has left. */
static bool has_lapsed(const struct following *it)
{
    const struct incident *incident = &it->incident;
    int64_t told_ms = incident->told.aloud_ms;
    bool rouse_will_act = is_queued(it) && !incident->unwatched_ms;
    bool was_told_long_ago =
        incident->told.reason && it->ctx->now - later_of(told_ms, incident->step_ms) >= LAPSE_MS;
    return !it->session->alive && was_told_long_ago && !rouse_will_act &&
           !db_int(
               it->ctx->db,
               SQL("SELECT 1 FROM messages, json_each(incidents) WHERE sent_ms = 0 AND value = ?",
                   incident_label(it->arena, incident->id)));
}

static void end(struct following *it, enum ending ending, int64_t at_ms)
{
    incident_end(it->ctx, &it->incident, it->session, ending, at_ms);
    if (is_queued(it))
        it->entry = entry_load(it->ctx->db, it->arena, it->entry->id);
}

static void consider_ending(struct following *it)
{
    if (!is_open(&it->incident))
        return;
    const struct entry *entry = incident_entry(it->ctx->db, it->arena, &it->incident);
    bool resumed = entry && entry->status == STATUS_RESUMED;
    enum ending dismissed = dismissal(it, entry);
    /* A failed act outlasts the stop that it was a step of, in an incident of its own. */
    struct failed_act failed = it->incident.failed;
    bool recovered = has_recovered(it), carries = recovered && incident_failure(&it->incident);
    bool told = !incident_failure_is_untold(&it->incident);
    if (carries)
        it->incident.failed = (struct failed_act){0};
    if (recovered)
        end(it, resumed ? ENDING_RESUMED : ENDING_WENT_ON, recovery_ms(it));
    else if (dismissed)
        end(it, dismissed, it->ctx->now);
    if (entry && entry->finished_ms &&
        (resumed || entry->drop_reason == DROP_PROGRESSED || it->incident.ended_ms))
        it->incident.past_entry_id = entry->id;
    if (carries)
        incident_add_failure(it->ctx, &it->incident, it->session, failed, told);
}

/* Steps */

/* A say is the owner's prompt too, though its transcript line ends in a token as a wake's does. */
static bool has_been_said_to(const struct following *it)
{
    return db_int(it->ctx->db, SQL("SELECT 1 FROM attempts WHERE session_id = ? AND started_ms >= ?"
                                   " AND act = 'say' AND outcome != 'failed'",
                                   it->session->id, it->incident.ended_ms));
}

/* The owner has dismissed this stop, and the session has done no work and had no prompt since. */
static bool is_left_alone(const struct following *it)
{
    enum ending ending = it->incident.ending;
    return (ending == ENDING_STOPPED || ending == ENDING_CANCELLED) && !has_answered(it) &&
           !has_been_prompted(it) && !has_been_said_to(it);
}

static bool says_something_new(const struct incident *incident, enum step_kind kind,
                               const struct trouble *trouble)
{
    const struct trouble *known = &incident->troubles[kind];
    if (!is_open(incident) || kind == STEP_WAIT)
        return true;
    if (kind == STEP_GOAL)
        return !trouble_stands(&incident->troubles[STEP_ERROR]);
    return !trouble_stands(known) || known->remedy != trouble->remedy ||
           known->resets_ms != trouble->resets_ms ||
           (trouble->remedy == REMEDY_OWNER && !text_equal(known->type, trouble->type));
}

static void mark_transcript(struct following *it)
{
    it->incident.reply_mark_ms = it->session->transcript.reply_ms;
    it->incident.prompt_mark_ms = it->session->transcript.prompt_ms;
}

static void add_trouble(struct following *it, enum step_kind kind, struct trouble trouble)
{
    struct incident *incident = &it->incident;
    struct trouble *known = &incident->troubles[kind];
    bool was_open = is_open(incident) && incident->step_kind != STEP_ACT;
    if ((kind == STEP_WAIT || !is_left_alone(it)) && says_something_new(incident, kind, &trouble))
        incident_step(it->ctx, incident, it->session, kind, trouble.since_ms);
    trouble.notice_id = trouble_stands(known) ? known->notice_id : 0;
    *known = trouble;
    if (kind == STEP_WAIT) {
        incident->asking = it->session->asking;
        incident->asking_lost = false;
    }
    if (kind == STEP_ERROR || !was_open)
        mark_transcript(it);
    notice_count(it->ctx, it->arena, incident, it->session, kind);
}

/* Errors that came and were followed by another since the last look count on the board too. */
static void add_earlier_errors(struct following *it)
{
    LIST_EACH (refusal, it->seen->met) {
        struct trouble earlier = trouble_from_error(refusal);
        if (earlier.key && !text_equal(earlier.key, it->shown[STEP_ERROR].key) &&
            earlier.since_ms >= it->findings.horizon_ms &&
            earlier.since_ms > it->incident.troubles[STEP_ERROR].since_ms)
            add_trouble(it, STEP_ERROR, earlier);
    }
}

static void add_troubles(struct following *it)
{
    struct incident *incident = &it->incident;
    bool is_new[TROUBLE_KINDS];
    for (int kind = 0; kind < TROUBLE_KINDS; kind++)
        is_new[kind] = trouble_is_new(it, kind);
    if (is_new[STEP_ERROR])
        add_earlier_errors(it);
    for (int kind = 0; kind < TROUBLE_KINDS; kind++) {
        struct trouble *known = &incident->troubles[kind];
        if (is_new[kind])
            add_trouble(it, kind, it->shown[kind]);
        else if (trouble_stands(known) && it->seen->peer && (it->seen->live || is_queued(it)) &&
                 (kind != STEP_ERROR || it->seen->turn == TURN_MUTE))
            notice_renew(it->ctx, it->arena, incident, it->session, kind);
    }
    if (text_equal(incident->troubles[STEP_WAIT].key, it->shown[STEP_WAIT].key) &&
        is_open(incident))
        incident->troubles[STEP_WAIT].runaway = it->shown[STEP_WAIT].runaway;
    /* The same prompt may have become one that rouse can answer, or cannot. */
    if (incident_asking(incident) && text_equal(incident->asking.id, it->session->asking.id))
        incident->asking = it->session->asking;
    /* A sweep can come between the stall and the error's line. */
    if (trouble_stands(&incident->troubles[STEP_GOAL]) &&
        it->shown[STEP_GOAL].remedy != REMEDY_OWNER)
        incident->troubles[STEP_GOAL].remedy = it->shown[STEP_GOAL].remedy;
}

static enum ending ending_by_death(const struct session *session, bool was_open)
{
    if (session->death == DEATH_OPERATOR)
        return ENDING_STOPPED;
    if (session->death == DEATH_REPLACED)
        return ENDING_CLEARED;
    if (session->death == DEATH_ENDED && session->loss.by_owner)
        return ENDING_CLOSED;
    return was_open || session_lost_work(session) ? ENDING_NONE : ENDING_IDLE;
}

/* Returns whether the queue has a death to consider. */
static bool add_death(struct following *it)
{
    struct incident *incident = &it->incident;
    const struct session *session = it->session;
    /* A failed act alone does not make it a session that had stopped. */
    bool was_open = is_open(incident) && incident->step_kind != STEP_ACT;
    if (!death_is_new(it))
        return false;
    enum ending ending = ending_by_death(session, was_open);
    bool own_doing = was_open && is_failed_launch(it->ctx->db, session);
    bool steps = was_open ? !own_doing : death_is_a_stop(session) && !is_left_alone(it);
    if (steps) {
        incident_step(it->ctx, incident, session, STEP_DEATH, session->died_ms);
        mark_transcript(it);
        incident->evidence = session->evidence;
        incident->asking = session->asking;
        incident->asking_lost = session->asking.id != NULL;
    }
    if (steps || was_open || is_left_alone(it)) {
        incident->death = session->death;
        incident->died_ms = session->died_ms;
    }
    if (ending && is_open(incident))
        end(it, ending, ending == ENDING_IDLE ? session->died_ms : it->ctx->now);
    return steps && !ending;
}

/* The queue */

static void review_entry(struct following *it, bool error_is_new)
{
    if (!is_queued(it))
        return;
    struct situation situation =
        situation_of(it->ctx, it->arena, it->census, it->seen, it->entry, &it->incident);
    /* A job ends with its error, which must be taken in before its end is judged. */
    situation.unknown |= error_is_new && it->entry->status == STATUS_STARTING;
    queue_review(it->ctx, it->arena, it->entry, &situation);
}

static bool error_awaits_queue(const struct following *it)
{
    const struct trouble *error = &it->incident.troubles[STEP_ERROR];
    return it->seen->peer && it->seen->turn == TURN_MUTE && trouble_stands(error) && !error->queued;
}

static void follow_queue(struct following *it, bool died)
{
    struct entry *open = is_queued(it) ? it->entry : NULL, *taken = NULL;
    bool error = error_awaits_queue(it);
    if (error)
        taken = queue_take_error(it->ctx, it->arena, it->seen, &it->incident, open);
    it->entry = taken ? taken : it->entry;
    taken = died ? queue_take_death(it->ctx, it->arena, it->seen, &it->incident,
                                    is_queued(it) ? it->entry : NULL)
                 : NULL;
    it->entry = taken ? taken : it->entry;
    if (error || died)
        review_entry(it, error_awaits_queue(it));
    taken = unstick_is_due(it->ctx, it->session, &it->incident)
                ? unstick_order(it->ctx, it->arena, it->session, &it->incident,
                                is_queued(it) ? it->entry : NULL)
                : NULL;
    it->entry = taken ? taken : it->entry;
}

static void note_return(struct following *it)
{
    if (!has_come_back(it))
        return;
    it->incident.back_ms = it->ctx->now;
    const struct entry *last = incident_entry(it->ctx->db, it->arena, &it->incident);
    if (is_open(&it->incident) && !is_queued(it) && !(last && last->drop_reason == DROP_REJECTED))
        it->incident.troubles[STEP_ERROR].queued = false;
}

static void follow_what_is_seen(struct following *it)
{
    review_entry(it, trouble_is_new(it, STEP_ERROR) || error_awaits_queue(it));
    clear_troubles(it);
    clear_failure(it);
    consider_ending(it);
    add_troubles(it);
    note_return(it);
    follow_queue(it, add_death(it));
    consider_ending(it);
    it->incident.gone = !it->session->alive;
}

static void load(struct following *it)
{
    const struct incident *latest = incident_latest(it->ctx->db, it->arena, it->session->id);
    it->incident = latest ? *latest : (struct incident){0};
    it->entry = latest ? entry_open_for(it->ctx->db, it->arena, it->session->id) : NULL;
}

struct followed incident_follow(const struct context *ctx, struct arena *arena,
                                struct census census, const struct observation *seen,
                                struct findings findings)
{
    struct following it = {ctx, arena, census, seen, &seen->session, findings, .entry = NULL};
    struct incident *incident = &it.incident;
    bool visible = seen->account && !seen->holder_unknown && !seen->transcript_problem;
    it.shown[STEP_ERROR] = error_trouble(seen);
    it.shown[STEP_GOAL] = goal_trouble(arena, seen);
    it.shown[STEP_WAIT] = wait_trouble(arena, seen, &ctx->config.notices, ctx->now);
    /* A client that outlasts SIGKILL is told as that, and no interrupt would help it. */
    if (trouble_stands(&it.shown[STEP_WAIT]) && session_open_kill(ctx->db, seen->session.id))
        it.shown[STEP_WAIT] = (struct trouble){0};
    load(&it);
    if (!needs_following(&it) && !it.entry)
        return (struct followed){0};
    /* Again, as a lever or the notifier may have written to it before the transaction began. */
    db_begin(ctx->db);
    load(&it);
    struct incident before = *incident;
    if (visible)
        follow_what_is_seen(&it);
    if (is_open(incident)) {
        incident->personality = text_or(seen->session.personality, incident->personality);
        incident->unwatched_ms = seen->peer               ? 0
                                 : incident->unwatched_ms ? incident->unwatched_ms
                                                          : ctx->now;
    }
    if (is_open(incident) && has_lapsed(&it))
        end(&it, ENDING_LAPSED, ctx->now);
    if (incident->id && !record_equal(&incident_table.shape, incident, &before))
        incident_save(ctx->db, incident);
    bool about_this_death = incident->death && incident->died_ms == seen->session.died_ms;
    return (struct followed){about_this_death ? incident->id : 0, it.entry ? it.entry->id : 0};
}

struct keys followed_keys(struct arena *arena, const struct session *session, struct followed ids)
{
    return keys_join(arena, NO_KEYS,
                     KEYS(KEY("cwd", session->cwd),
                          KEY("entry", ids.entry_id ? entry_label(arena, ids.entry_id) : NULL),
                          KEY("incident", incident_label(arena, ids.incident_id))));
}
