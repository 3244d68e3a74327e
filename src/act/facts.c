#include "act/facts.h"

#include "act/victim.h"
#include "incident/pace.h"
#include "incident/reserve.h"
#include "session/machine.h"
#include "session/peers.h"
#include "session/presence.h"

/* What the functions of this file share. */
struct finding {
    struct actor *actor;
    const struct context *ctx;
    struct arena *arena;
    const struct subject *subject;
    const struct observation *seen;
    const struct act_request *request;
    struct control control;
    struct facts facts;
};

static void close_if(struct finding *it, enum guard guard, bool closed)
{
    facts_close_if(&it->facts, guard, closed);
}

static bool heeds(const struct finding *it, enum guard guard)
{
    return gate_heeds(it->request->act, request_is_ordered(it->request, it->subject), guard);
}

static bool is_withdrawn(const struct finding *it)
{
    const struct entry *entry = it->subject->entry;
    const struct instruction *instruction = it->subject->instruction;
    bool is_under_way = it->request->act == ACT_NEW && it->request->cut_off;
    if (instruction)
        return instruction->fate != (is_under_way ? FATE_SENT : FATE_WAITING) ||
               instruction->withdrawn;
    enum status wanted = it->request->cut_off ? STATUS_STARTING : STATUS_QUEUED;
    return entry && (entry->status != wanted || entry->stop_requested);
}

static bool is_armed(const struct finding *it)
{
    enum act act = it->request->act;
    return act_ends(act) || act == ACT_CLOSE_MENU ? !it->ctx->config.reaper.dry_run
                                                  : queue_is_armed(&it->ctx->config);
}

/* What the owner has said, by an order or in the config. */
static void find_consent(struct finding *it)
{
    const struct context *ctx = it->ctx;
    const struct observation *seen = it->seen;
    bool acts = it->request->depth != DEPTH_FORESEE;
    close_if(it, GUARD_WITHDRAWN, is_withdrawn(it));
    if (it->subject->instruction)
        close_if(it, remote_guard(&ctx->config, it->subject->instruction->asker), true);
    close_if(it, GUARD_PAUSED, acts && it->control.paused_ms);
    close_if(it, GUARD_UNARMED, acts && !is_armed(it));
    close_if(it, GUARD_STOPPED, session_is_stopped_by_owner(&seen->session));
    close_if(it, GUARD_UNWATCHED, !seen->peer);
    close_if(it, GUARD_ELSEWHERE, seen->peer && !peer_is_here(it->arena, seen->peer));
    if (heeds(it, GUARD_MIGRATION))
        close_if(it, GUARD_MIGRATION, lock_is_taken(context_path(ctx, "locks/migrate")));
}

/* The processes of a kill that was cut off are ended even if the client has gone. */
static bool is_running(const struct finding *it)
{
    const struct live *live = it->seen->live;
    if (!act_ends(it->request->act))
        return live != NULL;
    if (it->request->cut_off)
        return true;
    return live && process_equal(live->process, it->seen->session.live.process);
}

static void find_presence(struct finding *it)
{
    const struct observation *seen = it->seen;
    const struct session *session = &seen->session;
    facts_close_for(&it->facts, GUARD_PROBE_FAILED, observation_problem(seen));
    close_if(it, GUARD_PROBE_FAILED, seen->holder_unknown || it->subject->situation.unknown);
    close_if(it, GUARD_CLEARED,
             seen->replaced || seen->transcript_gone || session->death == DEATH_REPLACED);
    close_if(it, GUARD_NO_TRANSCRIPT, !session->path);
    close_if(it, GUARD_NOT_RUNNING, !is_running(it));
    close_if(it, GUARD_RUNNING, seen->live != NULL);
    if (heeds(it, GUARD_BEING_KILLED) && !it->request->cut_off)
        close_if(it, GUARD_BEING_KILLED, session_open_kill(it->ctx->db, session->id) != 0);
}

/* A turn that an earlier process left open is over. */
static bool is_in_turn(const struct observation *seen)
{
    if (!seen->live)
        return false;
    bool own_turn = seen->session.transcript.modified_ms >= process_started_ms(seen->live->process);
    return (own_turn && (seen->turn == TURN_WORKING || seen->turn_is_fresh)) ||
           seen->live->status == LIVE_BUSY;
}

bool has_turn_to_end(const struct observation *seen)
{
    return is_in_turn(seen) && !seen->turn_is_fresh;
}

static bool has_prompt_open(const struct observation *seen)
{
    return seen->live && (seen->live->status == LIVE_ASKING || session_asking(&seen->session));
}

/* For an entry */

static bool has_room_on_account(const struct finding *it, struct pace pace)
{
    struct strings woken = it->actor->woken;
    return (int64_t)woken.count < it->ctx->config.resume_queue.max_wakes_per_tick &&
           (pace.proven || !strings_contain(woken, it->subject->entry->root));
}

/* Time behind a pause or a limit is credited only once the entry is let go. */
static bool has_expired(const struct finding *it)
{
    struct entry released = *it->subject->entry;
    rule_hold(&released, GUARD_NONE, &it->control, it->ctx->now);
    return rule_expired(&released, it->ctx->now);
}

static void find_turn_in_queue(struct finding *it)
{
    const struct context *ctx = it->ctx;
    const struct entry *entry = it->subject->entry;
    const struct situation *situation = &it->subject->situation;
    struct pace pace = pace_of(ctx->db, entry, ctx->now);
    bool disturbs_turn = situation->turn_open && it->request->act != ACT_INTERRUPT;
    close_if(it, GUARD_QUOTA, pace.awaits_answer);
    close_if(it, GUARD_COMPACTING, situation->needs_compacting && entry->unstick.attempt_id);
    close_if(it, GUARD_OPEN_TURN, disturbs_turn || entry->job);
    close_if(it, GUARD_NOT_DUE, ctx->now < entry->due_ms);
    close_if(it, GUARD_EXPIRED, has_expired(it));
    close_if(it, GUARD_WAKE_CAP,
             wakes_today(ctx->db, entry->session_id, ctx->now) >=
                 ctx->config.resume_queue.max_wakes_per_day);
    close_if(it, GUARD_PACE, situation->live && !has_room_on_account(it, pace));
}

static void find_for_entry(struct finding *it)
{
    const struct context *ctx = it->ctx;
    const struct entry *entry = it->subject->entry;
    close_if(it, GUARD_QUOTA, account_limit_until(ctx->db, entry->root, entry->model, ctx->now));
    if (!it->request->cut_off) {
        find_turn_in_queue(it);
        return;
    }
    /* It has had its turn in the queue. */
    close_if(it, GUARD_CHANGED, it->seen->session.transcript.reply_ms > entry->reply_mark_ms);
    close_if(it, GUARD_OPEN_TURN, is_in_turn(it->seen));
}

/* For a say */

/* Until when a limit or the queue has the session in hand; 0 if neither has. */
static int64_t stopped_until(const struct finding *it, const struct entry *entry)
{
    const struct context *ctx = it->ctx;
    const struct session *session = &it->seen->session;
    int64_t until =
        account_limit_until(ctx->db, session->root, session->transcript.model, ctx->now);
    /* The owner's word passes the reserve. */
    if (transcript_is_parked(&session->transcript))
        return until;
    /* No sweep may have taken its error in yet. */
    if (it->seen->turn == TURN_MUTE)
        until = later_of(until,
                         session->transcript.refusal.resets_ms + ctx->config.limit_resume.grace_ms);
    if (entry)
        until = later_of(until, entry->due_ms);
    return until > ctx->now ? until : 0;
}

/* A chat that cannot be reached does not hold a say back for longer than this. */
#define WARNING_WAIT_MS (2 * MINUTE_MS)

/* The chat that gave it has yet to be told how it will arrive. */
static bool awaits_warning(const struct finding *it)
{
    const struct context *ctx = it->ctx;
    const struct instruction *say = it->subject->instruction;
    return ctx->now - say->created_ms < WARNING_WAIT_MS &&
           instruction_gaps(ctx, say).prompt_is_peers &&
           db_int(ctx->db,
                  SQL("SELECT reply_due_ms FROM chat_orders WHERE instruction_id = ?", say->id));
}

static void find_for_say(struct finding *it)
{
    const struct context *ctx = it->ctx;
    const struct observation *seen = it->seen;
    const struct entry *entry = entry_open_for(ctx->db, it->arena, seen->session.id);
    close_if(it, GUARD_EARLIER_SAY,
             db_int(ctx->db, SQL("SELECT 1 FROM instructions WHERE finished_ms = 0 AND session_id"
                                 " = ? AND id < ? AND kind = 'say'",
                                 seen->session.id, it->subject->instruction->id)));
    close_if(it, GUARD_PROMPT_OPEN, has_prompt_open(seen));
    close_if(it, GUARD_OPEN_TURN, is_in_turn(seen));
    facts_close_until(&it->facts, GUARD_NOT_DUE, stopped_until(it, entry));
    close_if(it, GUARD_PACE, awaits_warning(it));
    bool waits_for_reserve = transcript_is_parked(&seen->session.transcript) ||
                             reserve_holding(ctx, it->arena, &seen->session);
    close_if(it, GUARD_WORK_FIRST,
             entry && rule_may_wake(entry, &ctx->config) && (entry->forced || !waits_for_reserve));
}

/* For an interrupt with no wake to follow */

static void find_turn_to_end(struct finding *it)
{
    close_if(it, GUARD_PROMPT_OPEN, has_prompt_open(it->seen));
    close_if(it, GUARD_NO_TURN, !has_turn_to_end(it->seen));
}

/* An owner who is reading types nothing for a while. */
#define AWAY_MS (10 * MINUTE_MS)

#define FAILED_PARK_REST_MS (5 * MINUTE_MS)

static bool queue_is_full(const struct context *ctx)
{
    return db_int(ctx->db, SQL("SELECT count(*) FROM entries WHERE finished_ms = 0")) >=
           ctx->config.resume_queue.max_queue_size;
}

static void find_for_park(struct finding *it)
{
    const struct context *ctx = it->ctx;
    const struct session *session = &it->seen->session;
    const struct usage_window *window = reserve_holding(ctx, it->arena, session);
    enum presence presence = owner_presence_within(ctx, AWAY_MS);
    bool has_subagents =
        window && db_int(ctx->db, SQL("SELECT 1 FROM subagents WHERE session_id = ? AND"
                                      " json_extract(transcript, '$.reply_ms') > ?",
                                      session->id, window->reserved_ms));
    close_if(it, GUARD_NO_RESERVE, !window);
    close_if(it, GUARD_AT_DESK, presence == PRESENCE_AT_DESK);
    if (presence == PRESENCE_UNKNOWN)
        facts_close_for(&it->facts, GUARD_PROBE_FAILED, "your terminals cannot be read");
    close_if(it, GUARD_IN_CALL,
             window && park_awaits_call(&session->transcript, window, has_subagents, ctx->now));
    close_if(it, GUARD_NO_WAY_BACK, session->reach.wake.kind || queue_is_full(ctx));
    close_if(it, GUARD_PACE,
             db_int(ctx->db, SQL("SELECT 1 FROM attempts WHERE session_id = ? AND act = 'park' AND"
                                 " (outcome = 'pending' OR (outcome = 'failed' AND ended_ms > ?))",
                                 session->id, ctx->now - FAILED_PARK_REST_MS)));
}

/* For a start */

/* A say earns one reopening, and none after an end that may be the owner's later word. */
static void find_end_since_say(struct finding *it)
{
    const struct context *ctx = it->ctx;
    const struct session *session = &it->seen->session;
    int64_t given_ms = it->subject->instruction->created_ms;
    close_if(it, GUARD_REOPENED,
             db_int(ctx->db, SQL("SELECT 1 FROM attempts WHERE session_id = ? AND started_ms >= ?"
                                 " AND act = 'open' AND outcome IN ('done', 'failed')",
                                 session->id, given_ms)));
    if (session->died_ms <= given_ms || death_is_restartable(session->death))
        return;
    bool may_be_shutdown =
        !session->loss.by_owner && death_may_be_shutdown(session->death, &session->loss,
                                                         machine_load(ctx->db, it->arena).swept_ms);
    close_if(it, may_be_shutdown ? GUARD_JUST_ENDED : GUARD_CLOSED, true);
}

static bool is_being_started(const struct finding *it)
{
    const char *id = it->seen->session.id;
    int64_t own_id = it->request->cut_off ? it->request->cut_off->id : 0;
    const struct attempt *reopening = attempt_reopening(it->ctx->db, it->arena, id);
    return (reopening && reopening->id != own_id) ||
           db_int(it->ctx->db, SQL("SELECT 1 FROM attempts WHERE outcome = 'pending' AND session_id"
                                   " = ? AND act = 'launch' AND id != ?",
                                   id, own_id));
}

static void find_for_start(struct finding *it)
{
    const struct session *session = &it->seen->session;
    close_if(it, GUARD_OPENING, is_being_started(it));
    /* Only a death that a sweep has judged shows that it runs nowhere else. */
    close_if(it, GUARD_UNSEEN,
             session->alive || session->out_of_sight || observation_ran_unseen(it->seen));
    close_if(it, GUARD_NO_FOLDER, folder_is_missing(session->cwd));
    if (session->is_newcomer && !it->request->cut_off)
        facts_close_until(&it->facts, GUARD_NOT_DUE, stopped_until(it, NULL));
    else if (it->subject->instruction && !session->is_newcomer)
        find_end_since_say(it);
}

/* The machine */

static bool has_started_one_this_tick(const struct finding *it)
{
    const struct actor *actor = it->actor;
    if (actor->started || actor->in_tick || actor->at_once)
        return actor->started;
    return db_int(it->ctx->db,
                  SQL("SELECT 1 FROM attempts WHERE started_ms >= ? AND act IN " STARTING_ACTS,
                      it->control.ticked_ms));
}

static void find_room_to_start(struct finding *it, const struct conditions *conditions)
{
    const struct resume_queue_config *queue = &it->ctx->config.resume_queue;
    /* A daemon's windows wait for it only so long. */
    bool daemon_is_awaited = it->request->act == ACT_REOPEN && it->seen->session.site.orphaned;
    bool long_enough = it->actor->at_once || daemon_is_awaited || it->request->act == ACT_NEW ||
                       conditions->calm_ticks >= queue->required_calm_ticks;
    close_if(it, GUARD_CALM_TICKS, !conditions->pressure_normal || !long_enough);
    close_if(it, GUARD_SESSION_CAP,
             queue->max_sessions && conditions->sessions >= queue->max_sessions);
    close_if(it, GUARD_BREAKER, it->ctx->now < it->control.breaker_until_ms);
    close_if(it, GUARD_PACE, has_started_one_this_tick(it));
}

static void find_machine(struct finding *it)
{
    const struct conditions *conditions = actor_conditions(it->actor);
    close_if(it, GUARD_UNSETTLED, conditions->unsettled);
    if (act_starts(it->request->act))
        find_room_to_start(it, conditions);
}

struct facts facts_find(struct actor *actor, struct arena *arena, const struct subject *subject,
                        const struct act_request *request)
{
    const struct context *ctx = actor->ctx;
    struct finding it = {
        actor, ctx, arena, subject, &subject->seen, request, .control = control_load(ctx)};
    /* A launcher's start was counted against the account and the machine when its window opened. */
    bool is_counted = act_starts(request->act) && request->cut_off;
    find_consent(&it);
    find_presence(&it);
    if (subject->entry && !is_counted)
        find_for_entry(&it);
    if (subject->instruction)
        close_if(&it, GUARD_EXPIRED, instruction_has_expired(subject->instruction, ctx->now));
    if (request->act == ACT_SAY)
        find_for_say(&it);
    if (request->act == ACT_STOP_TURN || request->act == ACT_PARK)
        find_turn_to_end(&it);
    if (request->act == ACT_PARK)
        find_for_park(&it);
    if (heeds(&it, GUARD_RESERVE) && !is_counted)
        close_if(&it, GUARD_RESERVE, reserve_holding(ctx, arena, &subject->seen.session));
    if (act_starts(request->act))
        find_for_start(&it);
    if (heeds(&it, GUARD_UNSETTLED) && !is_counted)
        find_machine(&it);
    if (act_ends(request->act) && subject->seen.live && subject->seen.peer)
        victim_find_facts(actor, arena, &subject->seen, request, &it.facts);
    return it.facts;
}
