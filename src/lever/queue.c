/* The levers that decide whether, and when, rouse wakes a session. */
#include "incident/queue.h"
#include "act/act.h"
#include "base/file.h"
#include "incident/unstick.h"
#include "incident/wait.h"
#include "lever/parts.h"
#include "notify/news.h"
#include "session/peers.h"
#include "wake/wake.h"
#include "words/incident.h"

#define TOO_LATE "too late, its wake is under way; it will not be tried again"

static void reply_entry(const struct context *ctx, const struct order *order, int64_t id)
{
    const struct entry *entry = entry_load(ctx->db, ctx->arena, id);
    struct control control = control_load(ctx);
    if (entry)
        order_reply(order, "%s", entry_line(ctx, entry, &control));
}

static bool refuse(const struct context *ctx, const struct entry *entry, const char *because,
                   struct error *err)
{
    return fail(err, EX_REFUSED, "%s is %s: %s", entry_label(ctx->arena, entry->id),
                entry_status_text(ctx->arena, entry), because);
}

/* By its label, "q12" or "12". Opens the transaction. */
static struct entry *entry_meant(const struct context *ctx, const char *label, struct error *err)
{
    int64_t id = 0;
    db_begin(ctx->db);
    struct entry *entry =
        text_to_int(label + (*label == 'q'), &id) ? entry_load(ctx->db, ctx->arena, id) : NULL;
    if (!entry)
        error_set(err, EX_REFUSED, "there is no %s in the queue; see rouse queue", label);
    return entry;
}

/* Stopping */

void set_stop(const struct context *ctx, struct session *session, bool stopped)
{
    bool changes = stopped != session_is_stopped_by_owner(session);
    /* The transcript may hold an earlier prompt that could not be read yet. */
    int64_t real_ms = clock_ms(CLOCK_REALTIME), prompt_ms = session->transcript.prompt_ms;
    int64_t now = real_ms < ctx->now ? real_ms : ctx->now;
    session->stop_mark_ms = !stopped ? 0 : now > prompt_ms ? now : prompt_ms + 1;
    table_save(ctx->db, &session_table, session);
    if (!changes)
        return;
    event_write(ctx->db, ctx->now, EV_SESSION_STOPPED,
                keys_join(ctx->arena, session_keys(ctx->arena, session),
                          KEYS(KEY("stopped", value_bool(stopped)), KEY("by", context_by(ctx)))));
}

static void dismiss(const struct context *ctx, const char *session_id, enum ending ending)
{
    const struct session *session = session_load(ctx->db, ctx->arena, session_id);
    struct incident *incident = incident_latest(ctx->db, ctx->arena, session_id);
    if (session && incident && !incident->ended_ms)
        incident_end(ctx, incident, session, ending, ctx->now);
}

static bool kill_for_good(const struct context *ctx, const struct session *session,
                          struct error *err)
{
    struct actor actor = {.ctx = ctx};
    struct act_request request = {.act = ACT_KILL, .ordered = true};
    struct act_result result = {0};
    bool ok =
        actor_begin(&actor, err) && act_on(&actor, ctx->arena, session->id, request, &result, err);
    return actor_end(&actor, ok, err) &&
           (result.attempt ||
            fail(err, EX_REFUSED, "%s was not ended: %s", session_name(ctx, session),
                 failure_words(ctx, &result.verdict.why)));
}

static bool stop_one(const struct context *ctx, const struct order *order, const char *id,
                     struct error *err)
{
    db_begin(ctx->db);
    struct session *session = session_load(ctx->db, ctx->arena, id);
    const struct entry *entry = entry_open_for(ctx->db, ctx->arena, id);
    if (!session)
        return fail(err, EX_REFUSED, "%s is no longer known", id);
    set_stop(ctx, session, true);
    dismiss(ctx, id, ENDING_STOPPED);
    instructions_withdraw(ctx, id);
    if (!db_commit(ctx->db, err))
        return false;
    bool in_time = !entry || entry->status == STATUS_QUEUED;
    const char *title = session_name(ctx, session);
    if (entry && in_time)
        reply_entry(ctx, order, entry->id);
    if (order->kill && session->alive) {
        if (!kill_for_good(ctx, session, err))
            return false;
        if (session_open_kill(ctx->db, id))
            return fail(err, EX_REFUSED, "%s: %s; it will not be brought back", title,
                        guard_words(GUARD_BEING_KILLED));
        order_reply(order, "%s: %s; it will not be brought back", title,
                    ctx->dry_run ? "would be ended" : "ended");
        return true;
    }
    bool interrupted = false;
    if (order->interrupt && session->alive && !stop_turn(ctx, session, &interrupted, err))
        return fail(err, err->status, "%s. rouse leaves it alone",
                    text_copy(ctx->arena, err->message));
    const char *turn = !interrupted   ? "it had no turn open; "
                       : ctx->dry_run ? "would be interrupted; "
                                      : "interrupted; ";
    order_reply(order, "%s: %srouse leaves it alone until you prompt it, or wake it by name", title,
                order->interrupt ? turn : "");
    return in_time || refuse(ctx, entry, TOO_LATE, err);
}

static bool stop_newcomers(const struct context *ctx, const struct order *order, struct error *err)
{
    struct instructions unstarted = instructions_where(
        ctx, SQL("WHERE finished_ms = 0 AND json_extract(newcomer, '$.personality') = ?",
                 order->target));
    LIST_EACH (it, unstarted)
        instructions_withdraw(ctx, it->session_id);
    if (!db_commit(ctx->db, err))
        return false;
    LIST_EACH (it, unstarted)
        order_reply(order, "%s: %s", instruction_subject(ctx, it),
                    it->fate == FATE_WAITING ? "cancelled" : "too late, it may be starting");
    return true;
}

bool lever_stop(struct context *ctx, const struct order *order, struct error *err)
{
    struct strings ids;
    if (!stop_newcomers(ctx, order, err) || !sessions_meant(ctx, order->target, &ids, err))
        return false;
    if (ids.count == 0)
        order_reply(order, "%s has no live or queued session.", order->target);
    bool ok = true;
    LIST_EACH (id, ids) {
        struct error failure;
        if (stop_one(ctx, order, *id, &failure))
            continue;
        if (!ok)
            order_reply(order, "%s", err->message);
        *err = failure;
        ok = false;
    }
    return ok;
}

bool lever_cancel(struct context *ctx, const struct order *order, struct error *err)
{
    if (*order->target == 's' || *order->target == 'a')
        return instruction_cancel(ctx, order, err);
    const struct entry *entry = entry_meant(ctx, order->target, err);
    if (!entry)
        return false;
    if (entry->finished_ms)
        return refuse(ctx, entry, "too late, it has already finished", err);
    dismiss(ctx, entry->session_id, ENDING_CANCELLED);
    if (!db_commit(ctx->db, err))
        return false;
    if (entry->status == STATUS_STARTING)
        return refuse(ctx, entry, TOO_LATE, err);
    reply_entry(ctx, order, entry->id);
    return true;
}

bool lever_unwatch(struct context *ctx, const struct order *order, struct error *err)
{
    db_begin(ctx->db);
    struct standings open = standings_where(ctx, SQL("WHERE ended_ms = 0"));
    LIST_EACH (standing, open) {
        if (!standing->watched && path_within(text_or(standing->session->cwd, ""), order->target))
            incident_end(ctx, &standing->incident, standing->session, ENDING_UNWATCHED, ctx->now);
    }
    struct instructions given = instructions_where(ctx, SQL("WHERE finished_ms = 0"));
    LIST_EACH (it, given) {
        const struct session *session = session_or_newcomer(ctx, ctx->arena, it->session_id);
        if (session && path_within(text_or(session->cwd, ""), order->target) &&
            !peer_of(ctx->arena, &ctx->config, session->cwd))
            instructions_withdraw(ctx, it->session_id);
    }
    return db_commit(ctx->db, err);
}

/* Pausing */

bool lever_pause(struct context *ctx, const struct order *order, struct error *err)
{
    struct error unwritable;
    bool changed = ctx->db && control_pause(ctx);
    if (ctx->db && db_commit(ctx->db, &unwritable)) {
        order_reply(order, "%s: nothing is woken or ended until `rouse queue resume`.",
                    changed ? "Paused" : "Already paused");
        return true;
    }
    const char *path = ctx->dry_run ? "a file" : control_pause_in_file(ctx, err);
    if (!path)
        return false;
    order_reply(order, "Paused: nothing is woken or ended until `rouse queue resume`.");
    order_reply(order,
                "The database cannot be written, so the pause is kept in %s. See `rouse doctor`.",
                path);
    return true;
}

bool lever_resume(struct context *ctx, const struct order *order, struct error *err)
{
    /* The file goes only once the database holds the pause, so that a failure leaves it paused. */
    if (control_load(ctx).paused_ms)
        control_pause(ctx);
    if (!db_commit(ctx->db, err) || (!ctx->dry_run && !control_remove_pause_files(ctx, err)))
        return false;
    db_begin(ctx->db);
    struct control control = control_load(ctx);
    struct entries entries = entries_open(ctx->db, ctx->arena);
    /* The TTL is credited here, as no tick need have run during the pause. */
    LIST_EACH (entry, entries) {
        if (!control.paused_ms || entry->status != STATUS_QUEUED || entry->due_ms > ctx->now)
            continue;
        rule_hold(entry, GUARD_PAUSED, &control, ctx->now);
        rule_hold(entry, GUARD_NONE, &control, ctx->now);
        entry_save(ctx, entry);
    }
    if (db_run(ctx->db, SQL("UPDATE control SET paused_ms = 0 WHERE paused_ms")))
        event_write(ctx->db, ctx->now, EV_UNPAUSED, KEYS(KEY("by", context_by(ctx))));
    threads_note_order(ctx->db);
    if (!db_commit(ctx->db, err))
        return false;
    order_reply(order, "%s",
                control.paused_ms ? "The pause is lifted." : "The queue was not paused.");
    return true;
}

/* Waking */

void pass_failure(const struct context *ctx, const struct session *session)
{
    struct incident *incident = incident_latest(ctx->db, ctx->arena, session->id);
    if (incident)
        incident_pass_failure(ctx, incident, session);
}

/* The session's open incident, if need be by taking up its last one or by opening one. */
static struct incident *take_up(const struct context *ctx, const struct session *session)
{
    const struct transcript *transcript = &session->transcript;
    pass_failure(ctx, session);
    struct incident *incident = incident_latest(ctx->db, ctx->arena, session->id);
    bool mute = transcript->turn == TURN_MUTE;
    bool same_stop = incident && !ending_is_recovery(incident->ending) &&
                     transcript->reply_ms <= incident->reply_mark_ms;
    if (!incident)
        incident = NEW(ctx->arena, struct incident);
    if (incident->ended_ms && same_stop) {
        incident_reopen(ctx, incident, session);
    } else if ((incident->ended_ms || !incident->id) && session->alive && !mute) {
        incident_step(ctx, incident, session, STEP_WAIT, ctx->now);
        incident->troubles[STEP_WAIT].type = wait_names[WAIT_ORDERED];
        incident->reply_mark_ms = transcript->reply_ms;
        incident->told.step = incident->step;
    } else if (incident->ended_ms || !incident->id) {
        incident_step(ctx, incident, session, mute ? STEP_ERROR : STEP_DEATH,
                      mute ? transcript->refusal.event_ms : session->died_ms);
        incident->troubles[STEP_ERROR] =
            mute ? trouble_from_error(&transcript->refusal) : (struct trouble){0};
        incident->reply_mark_ms = transcript->reply_ms;
        incident->told.step = incident->step;
    }
    if (!session->alive) {
        incident->death = session->death;
        incident->died_ms = session->died_ms;
    }
    incident->gone = !session->alive;
    incident->prompt_mark_ms = transcript->prompt_ms;
    incident->troubles[STEP_ERROR].queued = true;
    incident->troubles[STEP_ERROR].overruled = transcript->refusal.declined;
    threads_note_order(ctx->db);
    return incident;
}

static bool is_at_work(const struct session *session)
{
    return session->state == SESSION_WORKING || session->state == SESSION_STUCK;
}

static bool can_be_woken(const struct context *ctx, const struct session *session)
{
    const struct incident *incident = incident_latest(ctx->db, ctx->arena, session->id);
    bool is_down = incident && !incident->ended_ms && incident->step_kind == STEP_DEATH;
    if (session->transcript.turn == TURN_MUTE)
        return true;
    if (session->alive)
        return is_down && !is_at_work(session) && session->state != SESSION_WAITING;
    return is_down || session->evidence || death_is_restartable(session->death);
}

static struct entry *queue_by_hand(const struct context *ctx, const struct session *session,
                                   struct error *err)
{
    if (!session->personality || !session->path) {
        error_set(err, EX_REFUSED, "%s is not watched, or has no transcript", session->id);
        return NULL;
    }
    if (!can_be_woken(ctx, session)) {
        error_set(err, EX_REFUSED, "%s is %s, not stopped in its work", session->id,
                  session_state_names[session->state]);
        return NULL;
    }
    struct incident *incident = take_up(ctx, session);
    struct entry *entry = NEW(ctx->arena, struct entry);
    bool mute = session->transcript.turn == TURN_MUTE,
         limited = session->transcript.refusal.limit != LIMIT_NONE;
    incident_save(ctx->db, incident);
    *entry = entry_for(incident, session,
                       !mute     ? QUEUED_FOR_REAP
                       : limited ? QUEUED_FOR_LIMIT
                                 : QUEUED_FOR_RETRY,
                       ctx->now);
    entry->launch |= !session->alive;
    entry->forced = true;
    rule_schedule(entry, ctx->now, &ctx->config);
    queue_admit(ctx, ctx->arena, entry);
    return !entry->finished_ms || refuse(ctx, entry, "the queue is full", err) ? entry : NULL;
}

struct entry *wake_one(const struct context *ctx, const struct session *session, struct error *err)
{
    struct entry *entry = entry_open_for(ctx->db, ctx->arena, session->id);
    if (!entry)
        return queue_by_hand(ctx, session, err);
    if (entry->status == STATUS_STARTING) {
        refuse(ctx, entry, "a wake is already under way", err);
        return NULL;
    }
    entry->forced = true;
    rule_schedule(entry, ctx->now, &ctx->config);
    entry_update(ctx, entry);
    return entry;
}

static bool wake_every_stopped(const struct context *ctx, const struct order *order,
                               struct error *err)
{
    struct standings open = standings_where(ctx, SQL("WHERE ended_ms = 0 ORDER BY stopped_ms, id"));
    struct entries woken = {0};
    LIST_EACH (it, open) {
        bool stopped = (it->entry && !it->entry->finished_ms) || it->session->state == SESSION_MUTE;
        struct error refusal;
        const struct entry *entry =
            stopped && it->watched && !session_is_stopped_by_owner(it->session)
                ? wake_one(ctx, it->session, &refusal)
                : NULL;
        if (entry)
            LIST_ADD(ctx->arena, &woken, *entry);
    }
    if (!db_commit(ctx->db, err))
        return false;
    LIST_EACH (entry, woken)
        reply_entry(ctx, order, entry->id);
    if (woken.count == 0)
        order_reply(order, "No session is waiting to be woken.");
    return true;
}

static bool unstick(const struct context *ctx, const struct order *order, struct session *session,
                    struct error *err)
{
    const char *name = session_name(ctx, session);
    if (!session->personality || !session->path || session->job)
        return fail(err, EX_REFUSED, "%s is a headless job, is not watched, or has no transcript",
                    name);
    set_stop(ctx, session, false);
    struct incident *incident = take_up(ctx, session);
    incident_save(ctx->db, incident);
    const struct entry *entry = unstick_order(ctx, ctx->arena, session, incident,
                                              entry_open_for(ctx->db, ctx->arena, session->id));
    if (!entry)
        return fail(err, EX_REFUSED, "a wake is already on its way to %s", name);
    if ((entry->finished_ms && !refuse(ctx, entry, "the queue is full", err)) ||
        !db_commit(ctx->db, err))
        return false;
    reply_entry(ctx, order, entry->id);
    return true;
}

bool lever_wake(struct context *ctx, const struct order *order, struct error *err)
{
    db_begin(ctx->db);
    if (!order->target)
        return wake_every_stopped(ctx, order, err);
    struct session *session = session_named(ctx, order->target, err);
    if (!session)
        return false;
    if ((order->interrupt && is_at_work(session)) ||
        is_stuck_between_turns(session, incident_latest(ctx->db, ctx->arena, session->id)))
        return unstick(ctx, order, session, err);
    if (order->interrupt && session->state == SESSION_WAITING)
        return fail(err, EX_REFUSED, "%s is waiting for your answer, which an interrupt would deny",
                    session_name(ctx, session));
    if (session->state == SESSION_STUCK && !session_is_stopped_by_owner(session))
        return fail(err, EX_REFUSED, "%s is stuck in an open turn; add --interrupt to end that",
                    session_name(ctx, session));
    bool only_lifts =
        session_is_stopped_by_owner(session) && session->alive && !can_be_woken(ctx, session);
    set_stop(ctx, session, false);
    const struct entry *entry = only_lifts ? NULL : wake_one(ctx, session, err);
    if ((!entry && !only_lifts) || !db_commit(ctx->db, err))
        return false;
    if (entry)
        reply_entry(ctx, order, entry->id);
    else
        order_reply(order, "%s: it needs no wake, and rouse looks after it again",
                    session_name(ctx, session));
    return true;
}

/* It passes the cap on restarts, and no other. */
static bool requeue_one(const struct context *ctx, const struct order *order, const char *label,
                        struct error *err)
{
    struct entry *entry = entry_meant(ctx, label, err);
    if (!entry)
        return false;
    struct session *session = session_load(ctx->db, ctx->arena, entry->session_id);
    const struct incident *latest = incident_latest(ctx->db, ctx->arena, entry->session_id);
    const struct entry *open = entry_open_for(ctx->db, ctx->arena, entry->session_id);
    if (entry->status != STATUS_GAVE_UP)
        return refuse(ctx, entry, "rouse has not given up on it, so it cannot be requeued", err);
    if (open)
        return refuse(ctx, entry,
                      text_format(ctx->arena, "its session is already queued as %s",
                                  entry_label(ctx->arena, open->id)),
                      err);
    if (!session || !latest || latest->id != entry->incident_id ||
        session->transcript.reply_ms > entry->reply_mark_ms)
        return refuse(ctx, entry, "its session has gone on since", err);
    if (wakes_today(ctx->db, entry->session_id, ctx->now) >=
        ctx->config.resume_queue.max_wakes_per_day)
        return refuse(ctx, entry, "its session has had maxWakesPerDay wakes in the last 24 hours",
                      err);
    set_stop(ctx, session, false);
    struct incident *incident = take_up(ctx, session);
    incident->past_entry_id = entry->id - 1;
    incident_save(ctx->db, incident);
    int64_t lifts_ms = entry->resets_ms ? entry->resets_ms + ctx->config.limit_resume.grace_ms : 0;
    rule_schedule(entry, lifts_ms > ctx->now ? lifts_ms : ctx->now, &ctx->config);
    entry->incident_id = incident->id;
    entry->launch = entry->job || !session->alive;
    entry->attempts = entry->unstick.attempt_id = 0;
    entry->failure = failure_of(FAILURE_NONE);
    entry->stop_requested = false;
    queue_admit(ctx, ctx->arena, entry);
    if ((entry->finished_ms && !refuse(ctx, entry, "the queue is full", err)) ||
        !db_commit(ctx->db, err))
        return false;
    reply_entry(ctx, order, entry->id);
    return true;
}

bool lever_requeue(struct context *ctx, const struct order *order, struct error *err)
{
    if (order->target)
        return requeue_one(ctx, order, order->target, err);
    struct standings open = standings_where(ctx, SQL("WHERE ended_ms = 0 ORDER BY stopped_ms, id"));
    bool any = false, ok = true;
    LIST_EACH (it, open) {
        if (!it->entry || it->entry->status != STATUS_GAVE_UP ||
            session_is_stopped_by_owner(it->session))
            continue;
        any = true;
        if (requeue_one(ctx, order, entry_label(ctx->arena, it->entry->id), err))
            continue;
        db_rollback(ctx->db);
        order_reply(order, "%s", err->message);
        ok = false;
    }
    if (!any)
        order_reply(order, "No stopped session has been given up on.");
    return ok || fail(err, EX_REFUSED, "%s", "");
}

bool lever_drain(struct context *ctx, const struct order *order, struct error *err)
{
    struct lock lock = {0};
    bool woke = false;
    if (control_load(ctx).paused_ms)
        return fail(err, EX_REFUSED, "rouse is paused; lift that with `rouse queue resume`");
    bool ok =
        context_require_lock(ctx, "resume-tick", &lock, err) && wake_step(ctx, true, &woke, err);
    lock_release(&lock);
    struct entries entries = entries_open(ctx->db, ctx->arena);
    LIST_EACH (entry, entries)
        reply_entry(ctx, order, entry->id);
    if (ok && entries.count == 0)
        order_reply(order, "The queue is empty.");
    return ok && (woke || entries.count == 0 || !queue_is_armed(&ctx->config) ||
                  fail(err, EX_REFUSED, "nothing in the queue could be woken"));
}
