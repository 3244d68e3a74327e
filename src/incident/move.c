#include "incident/move.h"

#include "base/clock.h"
#include "incident/pace.h"
#include "incident/rules.h"
#include "incident/wait.h"
#include "session/machine.h"
#include "session/peers.h"
#include "session/reach.h"

#define LOOP_PATIENCE_MS (5 * MINUTE_MS)
#define LONG_WAIT_MS (6 * HOUR_MS)

/* A runaway that rouse has not managed to interrupt in this time is the owner's move. */
#define INTERRUPT_PATIENCE_MS (2 * MINUTE_MS)

const char *const hand_names[] = {"", "client", "rouse", "owner", NULL};

static struct move clients(enum move_reason reason, int64_t until_ms)
{
    return (struct move){.whose = HAND_CLIENT, .reason = reason, .at_ms = until_ms};
}

static struct move rouses(enum move_reason reason, int64_t at_ms)
{
    return (struct move){.whose = HAND_ROUSE, .reason = reason, .at_ms = at_ms};
}

static struct move owners(enum move_reason reason, enum help help)
{
    return (struct move){.whose = HAND_OWNER, .reason = reason, .help = help, .aloud = true};
}

static enum help by_hand(const struct standing *it)
{
    return it->session->alive ? HELP_VISIT : HELP_RESUME_BY_HAND;
}

static struct gap gap_before_wake(const struct session *session)
{
    const struct refusal *refusal = &session->transcript.refusal;
    bool must_compact =
        refusal->context_full && !refusal->compacted && runtime_of(session->runtime)->compacts;
    return gap_or(session->reach.wake,
                  must_compact ? session->reach.live.command : gap_of(GAP_NONE));
}

/* A wake helps only if rouse would really make it. */
static enum help through_rouse(const struct standing *it, const struct config *config,
                               enum help help)
{
    bool in_reach = it->session->alive && !gap_before_wake(it->session).kind;
    return queue_is_armed(config) && in_reach ? help : by_hand(it);
}

struct gap standing_gap(const struct standing *it)
{
    const struct session *session = it->session;
    const struct entry *entry = it->entry;
    if (!entry || entry->status != STATUS_QUEUED || (session->alive && session->job))
        return gap_of(GAP_NONE);
    if (!session->alive)
        return reach_restart_bar(session);
    const struct trouble *goal = &it->incident.troubles[STEP_GOAL];
    struct gap gap = gap_before_wake(session);
    if (entry->unstick.may_interrupt && !entry->unstick.attempt_id)
        gap = gap_or(gap, session->reach.live.interrupt);
    if (trouble_stands(goal) && goal->remedy != REMEDY_OWNER)
        gap = gap_or(gap, session->reach.live.command);
    return gap;
}

struct gap entry_gap(const struct context *ctx, const struct entry *entry)
{
    const struct session *session =
        table_find(ctx->db, ctx->arena, &session_table,
                   SQL("WHERE id = ? AND instr(reach, '\"kind\"')", entry->session_id));
    const struct incident *incident =
        session ? incident_load(ctx->db, ctx->arena, entry->incident_id) : NULL;
    return incident ? standing_gap(&(struct standing){
                          .incident = *incident, .session = session, .entry = entry})
                    : gap_of(GAP_NONE);
}

static enum help help_past_gate(const struct standing *it)
{
    switch (it->entry->held_by) {
    case GUARD_QUOTA:
        return HELP_WAKE;
    case GUARD_OPENING:
        return HELP_VISIT;
    case GUARD_UNSEEN:
        return HELP_STOP;
    case GUARD_CALM_TICKS:
        return HELP_DRAIN;
    case GUARD_PROBE_FAILED:
    case GUARD_MIGRATION:
    case GUARD_UNSETTLED:
        return HELP_DOCTOR;
    default:
        return by_hand(it);
    }
}

static struct move queued_move(const struct standing *it, const struct config *config, int64_t now)
{
    const struct entry *entry = it->entry;
    if (entry->status == STATUS_STARTING && it->wake && it->wake->silence_reported)
        return owners(MOVE_NO_ANSWER, by_hand(it));
    if (entry->status == STATUS_STARTING)
        return entry->hold_reported ? owners(MOVE_WINDOW, HELP_VISIT) : rouses(MOVE_QUEUED, 0);
    if (standing_gap(it).kind)
        return owners(MOVE_CANNOT, by_hand(it));
    if (!rule_may_wake(entry, config))
        return owners(MOVE_UNARMED, config->resume_queue.enabled ? HELP_ARM : by_hand(it));
    if (it->control.paused_ms)
        return owners(MOVE_PAUSED, HELP_UNPAUSE);
    if (entry->due_ms > now || entry->held_by == GUARD_RESERVE)
        return rouses(MOVE_QUEUED, it->turn_ms);
    /* Waiting for its own limit to lift, or for its turn on the account, is not being held up. */
    if (entry->held_by == GUARD_QUOTA &&
        (entry->queued_for == QUEUED_FOR_LIMIT || !it->limited_until_ms))
        return rouses(MOVE_QUEUED, it->turn_ms);
    bool lifted = entry->held_by == GUARD_PAUSED || entry->held_by == GUARD_UNWATCHED;
    if (entry->hold_reported && entry->held_by && !lifted)
        return owners(MOVE_HELD, help_past_gate(it));
    return rouses(MOVE_QUEUED, entry->held_by ? 0 : it->turn_ms);
}

static struct move withdrawn_move(const struct standing *it, const struct config *config)
{
    const struct entry *entry = it->entry;
    if (entry->status == STATUS_GAVE_UP && !queue_is_armed(config))
        return owners(MOVE_GAVE_UP, by_hand(it));
    switch (entry->drop_reason) {
    case DROP_REJECTED:
    case DROP_NEEDS_OWNER:
        return owners(MOVE_GAVE_UP, through_rouse(it, config, HELP_MEND_AND_WAKE));
    case DROP_WAKE_CAP:
    case DROP_NOT_INTERRUPTED:
    case DROP_NOT_COMPACTED:
        return owners(MOVE_GAVE_UP, by_hand(it));
    case DROP_STALE:
        return owners(MOVE_DROPPED, HELP_STOP);
    default:
        return entry->status == STATUS_GAVE_UP ? owners(MOVE_GAVE_UP, HELP_REQUEUE)
                                               : owners(MOVE_DROPPED, by_hand(it));
    }
}

/* After a review, a wake would only have the model try again what was refused. */
static enum help help_after_error(const struct standing *it, const struct config *config)
{
    enum stop stop = stop_of(it->incident.troubles[STEP_ERROR].type);
    if (stop == STOP_REVIEWED || stop == STOP_CUT_SHORT)
        return by_hand(it);
    return through_rouse(it, config, stop ? HELP_WAKE : HELP_MEND_AND_WAKE);
}

static struct move unqueued_move(const struct standing *it, const struct config *config)
{
    const struct trouble *error = &it->incident.troubles[STEP_ERROR],
                         *goal = &it->incident.troubles[STEP_GOAL];
    if (trouble_stands(error) && error->remedy == REMEDY_OWNER)
        return owners(MOVE_ERROR, help_after_error(it, config));
    if (trouble_stands(goal))
        return owners(MOVE_GOAL, it->session->alive && !it->session->reach.live.command.kind
                                     ? HELP_GOAL
                                     : by_hand(it));
    if (session_is_stopped_by_owner(it->session))
        return owners(MOVE_STOPPED, through_rouse(it, config, HELP_WAKE));
    if (trouble_stands(error))
        return owners(MOVE_NOT_QUEUED, through_rouse(it, config, HELP_WAKE));
    if (it->session->alive)
        return owners(MOVE_NOT_PROMPTED, through_rouse(it, config, HELP_WAKE));
    return owners(MOVE_DIED, it->restorable ? HELP_RESTORE : HELP_RESUME_BY_HAND);
}

/* Until when a session that is alive is left to answer by itself; 0 if it is not about to. */
static int64_t going_on_until(const struct standing *it, const struct config *config)
{
    const struct session *session = it->session;
    const struct incident *incident = &it->incident;
    bool in_turn = session->state == SESSION_WORKING || session->state == SESSION_WAITING;
    bool stalled = trouble_stands(&incident->troubles[STEP_GOAL]) &&
                   !trouble_stands(&incident->troubles[STEP_ERROR]);
    if (!session->alive || stalled)
        return 0;
    if (in_turn)
        return awake_for(it->naps, session->transcript.line_ms, config->notices.silent_turn_ms);
    return incident->back_ms && !trouble_stands(&incident->troubles[STEP_ERROR])
               ? awake_for(it->naps, incident->back_ms, config->notices.prompt_wait_ms)
               : 0;
}

/* Until when a job that is run over and over is left to do better by itself; 0 if it is not. */
static int64_t looping_until(const struct standing *it)
{
    const struct incident *incident = &it->incident;
    const struct trouble *error = &incident->troubles[STEP_ERROR];
    bool needs_owner = trouble_stands(error) && error->remedy == REMEDY_OWNER;
    return incident->looping_ms && !needs_owner && !it->session->alive
               ? awake_for(it->naps, incident->looping_ms, LOOP_PATIENCE_MS)
               : 0;
}

static bool interrupt_would_help(const struct standing *it)
{
    const struct session *session = it->session;
    const struct trouble *wait = &it->incident.troubles[STEP_WAIT];
    bool would_reach = !wait->runaway.in_subagent || session->transcript.turn == TURN_WORKING ||
                       session_has_agents_to_stop(session);
    return is_running_away(wait) && would_reach && !session->job &&
           !session->reach.live.interrupt.kind;
}

bool is_runaway_to_interrupt(const struct standing *it, const struct config *config)
{
    bool is_allowed = config->resume_queue.interrupt_stuck && queue_is_armed(config) &&
                      !it->control.paused_ms && !session_is_stopped_by_owner(it->session);
    return is_allowed && interrupt_would_help(it);
}

static struct move runaway_move(const struct standing *it, const struct config *config, int64_t now)
{
    int64_t found_ms = it->incident.troubles[STEP_WAIT].runaway.found_ms;
    if (is_runaway_to_interrupt(it, config) && now - found_ms < INTERRUPT_PATIENCE_MS)
        return rouses(MOVE_INTERRUPTING, 0);
    return owners(MOVE_RUNAWAY, interrupt_would_help(it) ? HELP_STOP_TURN : HELP_VISIT);
}

static struct move wait_move(const struct standing *it, const struct config *config, int64_t now)
{
    const struct trouble *trouble = &it->incident.troubles[STEP_WAIT];
    enum wait wait = wait_of(trouble);
    int64_t too_long_ms = awake_for(it->naps, trouble->since_ms, config->notices.stuck_ms);
    if (wait == WAIT_RUNAWAY)
        return runaway_move(it, config, now);
    if (wait == WAIT_RETRY)
        return now < too_long_ms ? clients(MOVE_CLIENT_RETRIES, too_long_ms)
                                 : owners(MOVE_STUCK, HELP_VISIT);
    bool in_reach = !it->session->job && (!it->session->reach.live.interrupt.kind ||
                                          is_stuck_between_turns(it->session, &it->incident));
    return owners(wait_is_on_work(wait) ? MOVE_STUCK : MOVE_SILENT_TURN,
                  in_reach ? through_rouse(it, config, HELP_INTERRUPT) : HELP_VISIT);
}

static bool can_be_answered(const struct standing *it)
{
    const struct asking *asking = incident_asking(&it->incident);
    return asking && !asking->obstacle && !it->control.paused_ms;
}

/* A sweep that has not yet read the rejection saw only the rejected turn at work. */
static bool works_since_rejection(const struct standing *it)
{
    return it->session->state == SESSION_WORKING && it->wake &&
           it->session->transcript.rejection.at_ms != it->wake->before.rejection_ms;
}

static enum help help_after_failure(const struct standing *it)
{
    const struct failed_act *failed = &it->incident.failed;
    enum failure_kind kind = failed->failure.kind;
    bool start_failed =
        failed->act == ACT_REOPEN || (kind >= FAILURE_NO_WINDOW && kind <= FAILURE_SERVICE);
    /* To resume it beside a window that still waits would open it twice. */
    if (it->reopening || failed->act == ACT_SHED)
        return HELP_VISIT;
    return start_failed ? by_hand(it) : HELP_SEE_QUEUE;
}

static struct move open_move(const struct standing *it, const struct config *config, int64_t now)
{
    const struct incident *incident = &it->incident;
    const struct entry *entry = it->entry;
    const struct refusal *refusal = &it->session->transcript.refusal;
    const struct trouble *wait = &incident->troubles[STEP_WAIT];
    bool queued = entry && !entry->finished_ms;
    if (incident_failure(incident) && !incident_asking(incident))
        return owners(MOVE_FAILED, help_after_failure(it));
    if (!it->watched && incident->unwatched_ms &&
        now - incident->unwatched_ms >= CONFIG_PATIENCE_MS)
        return owners(MOVE_UNWATCHED, HELP_WATCH);
    if (!it->watched)
        return rouses(MOVE_OUT_OF_CONFIG, 0);
    if (trouble_stands(wait) && text_equal(wait->type, PROMPT_OPEN))
        return owners(MOVE_PROMPT, can_be_answered(it) ? HELP_ANSWER : HELP_VISIT);
    bool taken_on = queued && (entry->status == STATUS_STARTING || entry->unstick.may_interrupt ||
                               entry->unstick.work.type);
    if (entry && entry->drop_reason == DROP_NOT_INTERRUPTED)
        return withdrawn_move(it, config);
    if (trouble_stands(wait) && !taken_on)
        return wait_move(it, config, now);
    bool client_waits =
        it->session->state == SESSION_MUTE && refusal->client_waits && !incident->death;
    bool rouse_comes_first = queued && entry->due_ms < refusal->resets_ms;
    if (client_waits && !rouse_comes_first &&
        now < awake_for(it->naps, refusal->resets_ms, config->limit_resume.grace_ms))
        return clients(MOVE_CLIENT_WAITS, refusal->resets_ms);
    if (queued)
        return queued_move(it, config, now);
    /* The next sweep will see the answer that resume-tick has seen. */
    if (entry && (entry->status == STATUS_RESUMED || entry->drop_reason == DROP_PROGRESSED ||
                  entry->drop_reason == DROP_DECLINED || entry->drop_reason == DROP_OPERATOR_STOP))
        return clients(MOVE_GOING_ON, now);
    if (entry && entry->drop_reason == DROP_REJECTED && !works_since_rejection(it))
        return withdrawn_move(it, config);
    if (now < going_on_until(it, config))
        return clients(MOVE_GOING_ON, going_on_until(it, config));
    if (now < looping_until(it))
        return clients(MOVE_GOING_ON, looping_until(it));
    if (death_may_be_shutdown(it->session->death, &it->session->loss, it->swept_ms))
        return rouses(MOVE_MAYBE_SHUTDOWN, it->session->loss.alive_ms + SHUTDOWN_MS);
    bool is_back = entry && it->session->alive && incident->back_ms >= entry->finished_ms;
    bool is_replaced = entry && entry->job && entry->drop_reason == DROP_LIVE_SESSION;
    return entry && !is_back && !is_replaced ? withdrawn_move(it, config)
                                             : unqueued_move(it, config);
}

struct move move_of(const struct standing *standing, const struct config *config, int64_t now)
{
    const struct trouble *error = &standing->incident.troubles[STEP_ERROR];
    if (standing->incident.ended_ms)
        return (struct move){0};
    struct move move = open_move(standing, config, now);
    bool waits = move.reason == MOVE_QUEUED || move.reason == MOVE_CLIENT_WAITS;
    move.aloud |= waits && trouble_stands(error) &&
                  error->resets_ms - error->since_ms > LONG_WAIT_MS &&
                  move.at_ms >= error->resets_ms && move.at_ms > now;
    return move;
}

int64_t promised_ms(const struct standing *standing, const struct config *config)
{
    const struct move *move = &standing->move;
    if (standing_gap(standing).kind)
        return 0;
    if (move->reason == MOVE_CLIENT_WAITS)
        return queue_is_armed(config) && !standing->control.paused_ms ? standing->turn_ms : 0;
    return move->reason == MOVE_QUEUED ? move->at_ms : 0;
}

bool is_to_be_reopened(const struct context *ctx, const struct standing *it)
{
    if (it->incident.ending != ENDING_IDLE ||
        (!it->session->alive && reach_restart_bar(it->session).kind))
        return false;
    const struct attempt *opening = attempt_reopening(ctx->db, ctx->arena, it->session->id);
    if (opening && opening->outcome == OUTCOME_PENDING && !it->session->alive)
        return true;
    if (db_int(ctx->db, SQL("SELECT 1 FROM instructions WHERE finished_ms = 0 AND session_id = ?",
                            it->session->id)))
        return true;
    return rule_reopens(it->session, &ctx->config) && !it->control.paused_ms &&
           !db_int(ctx->db,
                   SQL("SELECT 1 FROM attempts WHERE session_id = ? AND started_ms >= ? AND "
                       "act IN " STARTING_ACTS " AND outcome != 'pending'",
                       it->session->id, it->incident.died_ms));
}

static bool complete(const struct context *ctx, struct standing *it)
{
    struct arena *arena = ctx->arena;
    const struct session *session = it->session =
        session_load(ctx->db, arena, it->incident.session_id);
    if (!session)
        return false;
    it->entry = incident_entry(ctx->db, arena, &it->incident);
    it->watched = peer_of(arena, &ctx->config, session->cwd) &&
                  strings_contain(ctx->config.roots[session->runtime], session->root);
    it->restorable = session_is_lost(ctx->db, session) && !reach_restart_bar(session).kind;
    if (it->entry && !it->incident.ended_ms)
        it->wake = attempt_load(ctx->db, arena, it->entry->wake_id);
    if (incident_failure(&it->incident) || (it->entry && it->entry->held_by == GUARD_OPENING))
        it->reopening = attempt_reopening(ctx->db, arena, session->id);
    if (it->entry && !it->entry->finished_ms) {
        it->limited_until_ms =
            account_limit_until(ctx->db, it->entry->root, it->entry->model, ctx->now);
        it->turn_ms = pace_turn_ms(ctx, it->entry);
    }
    it->move = move_of(it, &ctx->config, ctx->now);
    return true;
}

struct standings standings_where(const struct context *ctx, struct sql where)
{
    struct incidents incidents = {0};
    struct standings standings = {0};
    TABLE_LIST(ctx->db, ctx->arena, &incident_table, where, &incidents);
    if (incidents.count == 0)
        return standings;
    struct standing shared = {.control = control_load(ctx),
                              .naps = ctx->naps,
                              .swept_ms = machine_load(ctx->db, ctx->arena).swept_ms};
    LIST_EACH (incident, incidents) {
        struct standing standing = shared;
        standing.incident = *incident;
        if (complete(ctx, &standing))
            LIST_ADD(ctx->arena, &standings, standing);
    }
    return standings;
}

const struct standing *standing_of(const struct context *ctx, const char *session_id)
{
    return standings_where(ctx, SQL("WHERE session_id = ? ORDER BY id DESC LIMIT 1", session_id))
        .items;
}
