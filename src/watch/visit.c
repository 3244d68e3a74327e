#include "watch/visit.h"

#include "base/clock.h"
#include "incident/attempt.h"
#include "incident/follow.h"
#include "incident/reserve.h"
#include "incident/wait.h"
#include "runtime/program.h"
#include "session/death.h"
#include "session/presence.h"
#include "store/events.h"
#include "store/fault.h"
#include "watch/activity.h"
#include "watch/finish.h"
#include "watch/keyboard.h"
#include "watch/pane_link.h"
#include "watch/reach.h"
#include "watch/subagents.h"

#include <stdlib.h>
#include <string.h>

/* A client has drawn its prompt within this long of recording the call. */
#define PROMPT_DRAWN_MS (10 * SECOND_MS)

/* And it has left a record of its process within this long of its first line. */
#define REGISTERING_MS (5 * SECOND_MS)

/* How long the end of a session waits to be judged, if its root has left the config. */
#define JUDGEMENT_WAIT_MS (3 * DAY_MS)

/* A look may run tmux, so there is one only around a change, and on each walk. */
static bool asking_may_differ(const struct sweep *sweep, const struct observation *seen)
{
    const struct session *before = seen->before;
    const struct live *live = seen->live;
    int64_t written_ms = seen->session.written_ms;
    int64_t changed_ms = live->status_ms > written_ms ? live->status_ms : written_ms;
    bool hook_differs = live->hooks.count ? !strings_contain(live->hooks, before->asking.hook)
                                          : before->asking.hook != NULL;
    if (hook_differs)
        return true;
    LIST_EACH (path, live->subagent_paths) {
        if (file_modified_ms(*path) > sweep->last.swept_real_ms - PROMPT_DRAWN_MS)
            return true;
    }
    if (before->asking.unrecorded_no &&
        db_int(sweep->ctx->db, SQL("SELECT 1 FROM instructions WHERE session_id = ? AND prompt_id "
                                   "= ? AND fate IN ('sent', 'denied')",
                                   before->id, before->asking.id)))
        return true;
    bool has_new_status =
        before->live.status != live->status || before->live.status_ms != live->status_ms;
    bool is_unread =
        (live->status == LIVE_ASKING && !before->asking.id) || before->asking.contended;
    bool may_have_been_drawing = llabs(sweep->last.swept_real_ms - changed_ms) < PROMPT_DRAWN_MS;
    bool has_changed = has_new_status || before->written_ms != written_ms;
    return sweep->walking || has_changed || is_unread || may_have_been_drawing;
}

/* What cannot be read now stays as it was. */
static void follow_asking(struct sweep *sweep, struct arena *arena, struct observation *seen,
                          bool same_process)
{
    struct target target;
    struct asking asking;
    struct error ignored;
    bool may_ask = observation_may_ask(seen);
    if (!may_ask || !same_process)
        seen->session.asking = (struct asking){0};
    /* A daemon's thread may ask in its window alone. */
    if (may_ask && seen->peer && !seen->session.link.pane.socket)
        pane_link_follow(sweep, arena, seen);
    bool is_due = may_ask && seen->peer && (!same_process || asking_may_differ(sweep, seen));
    if (is_due && db_commit(sweep->ctx->db, &ignored) &&
        observation_asking(arena, seen, &target, &asking, &ignored))
        seen->session.asking = asking;
}

/* What cannot be seen now stays as it was. */
static void look_at_client(const struct sweep *sweep, struct arena *arena, struct observation *seen,
                           bool same_process)
{
    const struct runtime *runtime = runtime_of(seen->session.runtime);
    struct transcript *transcript = &seen->session.transcript;
    struct target target;
    struct error ignored;
    if (!seen->peer || !(transcript->needs_look || seen->live->needs_look))
        return;
    bool due = !same_process || sweep->walking ||
               transcript->prompt_ms != seen->before->transcript.prompt_ms ||
               transcript->retry_ms > sweep->last.swept_real_ms - PROMPT_DRAWN_MS;
    enum turn turn = transcript->turn;
    if (due && db_commit(sweep->ctx->db, &ignored) &&
        observation_target(arena, seen, &target, &ignored))
        runtime->screen.look(arena, &target, transcript);
    seen->turn = transcript->turn == turn ? seen->turn : transcript->turn;
}

static enum session_state live_state(const struct observation *seen)
{
    static const enum session_state states[] = {[TURN_IDLE] = SESSION_IDLE,
                                                [TURN_WORKING] = SESSION_WORKING,
                                                [TURN_INTERRUPTED] = SESSION_INTERRUPTED,
                                                [TURN_MUTE] = SESSION_MUTE};
    if (seen->turn != TURN_MUTE && (seen->session.asking.id || seen->live->status == LIVE_ASKING))
        return SESSION_WAITING;
    return seen->turn == TURN_IDLE && seen->live->status == LIVE_BUSY ? SESSION_WORKING
                                                                      : states[seen->turn];
}

/* How and where it would be started again. */
static void note_start(struct sweep *sweep, struct arena *arena, struct observation *seen)
{
    const struct context *ctx = sweep->ctx;
    struct session *session = &seen->session;
    struct recipe recipe = {
        .recorded = true, .names_all = true, .own_flags = ctx->config.flags[session->runtime]};
    struct error ignored;
    if (!recipe_is_current(&session->recipe, recipe.own_flags) &&
        runtime_of(session->runtime)
            ->record_recipe(arena, session->root, seen->live, &recipe, &ignored)) {
        recipe_note_links(arena, &recipe);
        session->recipe = recipe;
    }
    site_learn(ctx->db, ctx->arena, &sweep->sites, &session->site, seen->live, &session->transcript,
               sweep->walking);
}

/* Without a transaction open, as it runs tmux. */
static bool look(const struct sweep *sweep, struct arena *arena, const struct live *live,
                 struct pane_view *view)
{
    struct error ignored;
    return live->pane.socket && db_commit(sweep->ctx->db, &ignored) &&
           pane_look(arena, &live->pane, live->process, view, &ignored);
}

#define UNATTENDED_MS (20 * SECOND_MS)

/*
 * Where a tap can answer it, a prompt is told as soon as nobody at the terminal is about to. One
 * that has come through the hook is told at once to an owner who is away.
 */
static void note_unattended(const struct sweep *sweep, struct arena *arena,
                            struct observation *seen)
{
    const struct config *config = &sweep->ctx->config;
    struct session *session = &seen->session;
    const struct asking *asking = session_asking(session);
    struct pane_view view;
    if (!asking || !seen->peer || text_equal(session->unattended_prompt, asking->id))
        return;
    int64_t open_ms = sweep->ctx->now - asking->since_ms;
    bool is_early = open_ms >= UNATTENDED_MS && open_ms < config->notices.prompt_wait_ms;
    bool unattended = asking->hook && owner_presence(sweep->ctx) == PRESENCE_AWAY;
    if (!unattended && is_early &&
        topic_takes_orders(config_topic(config, config_topic_of_peer(config, seen->peer->name))))
        unattended = !look(sweep, arena, seen->live, &view) || !view.owner_present;
    if (unattended)
        session->unattended_prompt = asking->id;
}

static void note_alive(struct sweep *sweep, struct arena *arena, struct observation *seen)
{
    struct session *session = &seen->session;
    bool same_process = session->alive && process_equal(session->live.process, seen->live->process);
    if (!same_process) {
        session->activity = (struct activity){0};
        session->recipe = (struct recipe){0};
    }
    if (seen->peer)
        note_start(sweep, arena, seen);
    session->site.lost = false;
    session->site.veil = VEIL_NONE;
    session->site.veil_record = NULL;
    look_at_client(sweep, arena, seen, same_process);
    activity_follow(sweep, arena, seen);
    follow_asking(sweep, arena, seen, same_process);
    const char *cgroup =
        seen->peer ? gauge_cgroup(arena, sweep->ctx->host_dir, seen->live->process.pid) : NULL;
    /* It may have ended since the census. */
    if (cgroup || !seen->peer || !same_process)
        session->cgroup = cgroup;
    session->live = *seen->live;
    session->alive = true;
    session->death = DEATH_NONE;
    session->died_ms = 0;
    session->loss = (struct loss){0};
    session->out_of_sight = false;
    session->state = live_state(seen);
    note_unattended(sweep, arena, seen);
    struct trouble wait = wait_trouble(arena, seen, &sweep->ctx->config.notices, sweep->ctx->now);
    if (wait_is_stuck(wait_of(&wait)) || is_running_away(&wait))
        session->state = SESSION_STUCK;
    session->evidence = observation_evidence(seen, sweep->ctx->now);
}

/* Without a transaction open, as it starts a program: once for all the deaths of a sweep. */
static enum mention ask_journal(struct sweep *sweep, struct arena *arena, struct session *session)
{
    const struct context *ctx = sweep->ctx;
    struct ended_process ended = {session->live.process.pid, session->cgroup,
                                  session->loss.alive_real_ms};
    struct error ignored;
    session->loss.journal_failed =
        !db_commit(ctx->db, &ignored) ||
        !journal_read(ctx->arena, ctx->host_dir, ended.alive_ms, &sweep->journal);
    return journal_mention(arena, &sweep->journal, ended);
}

static struct remains remains_of(const struct sweep *sweep, struct arena *arena,
                                 const struct observation *seen)
{
    const struct session *session = &seen->session;
    struct pane_view view = {0};
    bool pane_shows = !session->loss.rebooted && look(sweep, arena, &session->live, &view);
    struct exit_query query = {session->root, session->cwd, &session->live, !session->alive,
                               pane_shows ? &view : NULL};
    struct exit_traces traces = runtime_of(session->runtime)->find_exit(arena, &query);
    struct remains remains = {
        .replaced = seen->replaced,
        .exit_recorded = session->transcript.exited,
        .job_was_over = session->job && session->transcript.turn != TURN_WORKING,
        .exit_sign = traces.sign,
    };
    if (session->loss.rebooted)
        return remains;
    remains.process_exists = process_exists(session->live.process);
    remains.pane_runs = pane_shows && !view.dead;
    remains.orphaned = traces.orphaned;
    keyboard_note(sweep, arena, session, query.view, &remains);
    return remains;
}

static enum death judge(struct sweep *sweep, struct arena *arena, struct observation *seen)
{
    struct session *session = &seen->session;
    struct death_signs signs = death_read_remains(&session->loss, remains_of(sweep, arena, seen));
    session->site.orphaned = signs.orphaned;
    if (session->recipe.recorded && death_awaits_journal(&session->loss, signs))
        signs.mention = ask_journal(sweep, arena, session);
    session->loss.by_owner |= death_is_owners_closing(&session->loss, signs, sweep->next.killers);
    return death_judge(&session->loss, signs);
}

static void note_death(const struct sweep *sweep, struct observation *seen, enum death death,
                       int64_t last_evidence)
{
    struct session *session = &seen->session;
    const struct transcript *before =
        seen->before ? &seen->before->transcript : &(struct transcript){0};
    int64_t now = sweep->ctx->now, known_ms = seen->before ? session->loss.alive_ms + 1 : 0;
    known_ms = session->transcript.line_ms > known_ms ? session->transcript.line_ms : known_ms;
    session->alive = false;
    session->transcript.wakeup_lost = session->transcript.wakeup_ms != 0;
    session->death = death;
    session->died_ms = known_ms < now ? known_ms : now;
    session->evidence = death_evidence(before, last_evidence, &session->transcript,
                                       observation_evidence(seen, now), death);
}

/* A process has come and gone between two sweeps. Returns whether that is a death to record. */
static bool note_unseen_run(struct sweep *sweep, struct arena *arena, struct observation *seen)
{
    struct session *session = &seen->session;
    const struct attempt *launch =
        table_find(sweep->ctx->db, arena, &attempt_table,
                   SQL("WHERE token = ? AND act = 'launch'", session->transcript.token));
    bool ours = launch && launch->start.process.pid && seen->before &&
                !text_equal(launch->token, seen->before->transcript.token);
    if (!ours && !session->live.process.pid && session->death) {
        session->out_of_sight = true;
        session->death = DEATH_NONE;
    }
    bool left_open = session->transcript.turn == TURN_WORKING &&
                     session->transcript.line_ms >= sweep->horizon_ms && !session->out_of_sight;
    if (!ours && !left_open && !session->death)
        return false;
    session->loss = loss_note((struct loss){0}, &sweep->last, &sweep->next);
    session->activity = (struct activity){0};
    session->cgroup = NULL;
    if (ours) {
        session->live.process = launch->start.process;
        session->live.pane = launch->start.pane;
    } else {
        /* Nothing says how it was started this time, so rouse could not start it the same way. */
        session->recipe.recorded = false;
        session->loss.by_owner = session->transcript.exited;
    }
    note_death(sweep, seen, ours ? judge(sweep, arena, seen) : DEATH_ENDED, 0);
    return true;
}

/* A shutdown ends sessions politely, and a last sweep may have taken that for the owner's doing. */
static bool blame_reboot(const struct sweep *sweep, struct session *session)
{
    if (!sweep->rebooted || session->death != DEATH_ENDED || !session->recipe.recorded)
        return false;
    session->loss = loss_note(session->loss, &sweep->last, &sweep->next);
    if (session->loss.in_shutdown)
        session->death = death_judge(&session->loss, (struct death_signs){0});
    return session->death == DEATH_REBOOT;
}

static bool ask_journal_again(struct sweep *sweep, struct arena *arena, struct session *session)
{
    if (sweep->rebooted || !death_may_ask_again(session->death, &session->loss, sweep->ctx->now))
        return false;
    struct death_signs signs = {.mention = ask_journal(sweep, arena, session)};
    session->death = death_judge(&session->loss, signs);
    return session->death != DEATH_ENDED;
}

/* It runs, or may, where rouse cannot look. So whatever ended it before no longer counts. */
static void note_veiled(struct session *session)
{
    session->alive = false;
    session->death = DEATH_NONE;
    session->died_ms = 0;
    session->loss = (struct loss){0};
    session->activity = (struct activity){0};
    session->asking = (struct asking){0};
    session->cgroup = NULL;
    session->site.lost = false;
}

/* The last trace of its process has gone. Nothing says how that was started, or how it ended. */
static void note_veiled_end(const struct sweep *sweep, struct observation *seen)
{
    struct session *session = &seen->session;
    session->out_of_sight = false;
    session->recipe.recorded = false;
    session->loss = loss_note((struct loss){0}, &sweep->last, &sweep->next);
    session->loss.by_owner = session->transcript.exited;
    note_death(sweep, seen, DEATH_ENDED, observation_evidence(seen, sweep->ctx->now));
}

/* Returns whether there is a death to record. */
static bool note_dead(struct sweep *sweep, struct arena *arena, struct observation *seen)
{
    struct session *session = &seen->session;
    session->state = SESSION_GONE;
    if (session->site.veil) {
        note_veiled(session);
        return false;
    }
    if (!session->alive && seen->before && seen->before->site.veil) {
        note_veiled_end(sweep, seen);
        return true;
    }
    if (!session->alive)
        return observation_ran_unseen(seen)
                   ? note_unseen_run(sweep, arena, seen)
                   : blame_reboot(sweep, session) || ask_journal_again(sweep, arena, session);
    session->loss = loss_note(session->loss, &sweep->last, &sweep->next);
    note_death(sweep, seen, judge(sweep, arena, seen), session->evidence);
    return true;
}

/*
 * Its root, its holder or its transcript cannot be read. The row stays as it was, but for what the
 * machine shows now and will not show later.
 */
static bool note_hidden(const struct sweep *sweep, struct observation *seen)
{
    struct session *session = &seen->session;
    const char *personality = session->personality;
    enum veil veil = session->site.veil;
    *session = *seen->before;
    session->personality = personality;
    session->site.veil = veil;
    if (!session->alive)
        return blame_reboot(sweep, session);
    if (sweep->rebooted || session->loss.alive_ms || !process_exists(session->live.process))
        session->loss = loss_note(session->loss, &sweep->last, &sweep->next);
    if (!seen->account && session->loss.alive_ms &&
        sweep->ctx->now - session->loss.alive_ms > JUDGEMENT_WAIT_MS) {
        session->alive = false;
        session->state = SESSION_GONE;
    }
    return false;
}

static void log_death(const struct context *ctx, struct arena *arena, const struct session *session,
                      struct followed ids)
{
    event_write(ctx->db, ctx->now, EV_DIED,
                keys_join(arena, death_keys(arena, session, session->death, session->evidence),
                          followed_keys(arena, session, ids)));
}

static void note_reply(struct sweep *sweep, const struct session *session,
                       const struct session *before)
{
    const struct transcript *transcript = &session->transcript;
    struct arena *arena = sweep->ctx->arena;
    bool is_new = !before || transcript->reply_ms > before->transcript.reply_ms;
    int64_t asked_ms = is_new && !transcript->refusal.key ? transcript->asked_ms : 0;
    LIST_EACH (reply, sweep->replies) {
        if (text_equal(reply->root, session->root) && text_equal(reply->model, transcript->model)) {
            reply->at_ms =
                transcript->reply_ms > reply->at_ms ? transcript->reply_ms : reply->at_ms;
            reply->asked_ms = asked_ms > reply->asked_ms ? asked_ms : reply->asked_ms;
            return;
        }
    }
    LIST_ADD(arena, &sweep->replies,
             (struct model_reply){text_copy(arena, session->root),
                                  text_copy(arena, transcript->model), transcript->reply_ms,
                                  asked_ms});
}

static bool is_in_faulty_folder(const struct context *ctx, struct arena *arena,
                                const struct session *session)
{
    const struct fault *fault = fault_load(ctx->db, arena, FAULT(FAULT_FOLDERS, session->root));
    return fault && fault->folder && session->path && path_within(session->path, fault->folder);
}

/* One fault on a folder stands for all the transcripts in it. */
static void track_faults(const struct context *ctx, struct arena *arena,
                         const struct observation *seen)
{
    const char *id = seen->session.id, *unreadable = seen->peer ? seen->transcript_problem : NULL;
    if (!unreadable || !is_in_faulty_folder(ctx, arena, &seen->session))
        fault_track(ctx->db, ctx->now, FAULT(FAULT_TRANSCRIPT, id), unreadable);
    /* A client that is on its way out has no record either, so that waits for a second sweep. */
    bool may_be_leaving = seen->session.alive && seen->before && !seen->before->site.veil;
    fault_track(ctx->db, ctx->now, FAULT(FAULT_UNSEEN, id),
                seen->peer && !may_be_leaving && !unreadable ? seen->unseen : NULL);
}

static void record(struct sweep *sweep, struct arena *arena, struct observation *seen)
{
    const struct context *ctx = sweep->ctx;
    struct session *session = &seen->session;
    bool hidden = !seen->live && seen->before &&
                  (!seen->account || seen->holder_unknown || seen->transcript_problem);
    bool recovered = strings_contain(sweep->recovered, session->id), died = false;
    struct findings findings = {
        .horizon_ms = seen->live || session->alive || recovered ? 0 : sweep->horizon_ms};
    observation_note_overdue(arena, seen, ctx->now);
    parked_note(ctx, arena, seen, sweep->last.swept_ms);
    observation_note_cut(arena, seen, ctx->now);
    if (seen->live)
        note_alive(sweep, arena, seen);
    else
        died = hidden ? note_hidden(sweep, seen) : note_dead(sweep, arena, seen);
    if (died && !session->loss.by_owner && session->death != DEATH_REPLACED)
        site_note_end(&session->site, &session->live, session->loss.rebooted, ctx->now);
    findings.died = died || recovered;
    if (seen->live && seen->peer)
        pane_link_follow(sweep, arena, seen);
    if (seen->peer && !hidden)
        reach_follow(sweep, arena, seen);
    struct finish *finish = hidden ? NULL : finish_notice(sweep, arena, seen);
    session_save(ctx->db, session, seen->before, ctx->now);
    if (finish)
        finish_record(ctx, arena, session, finish);
    seen->recorded = !hidden;
    note_reply(sweep, session, seen->before);
    if (!hidden && seen->account) {
        usage_take_transcript(ctx, arena, seen->account,
                              seen->before ? &seen->before->transcript : NULL,
                              &session->transcript);
        subagents_follow(sweep, seen);
    }
    if (seen->peer || (seen->before && seen->before->personality))
        track_faults(ctx, arena, seen);
    struct followed ids = incident_follow(ctx, arena, sweep->census, seen, findings);
    /* Closing the window of a failed launch is rouse's own doing, and the entry carries on. */
    if (died && seen->peer && !is_failed_launch(ctx->db, session))
        log_death(ctx, arena, session, ids);
    explain(ctx, "%s %s (%s): %s%s%s", runtime_names[session->runtime], session->id,
            text_or(session->personality, "not watched"), session_state_names[session->state],
            session->death ? ", " : "", death_names[session->death]);
}

/* A client that rouse has just started can write its first lines after the census has missed it. */
static bool is_being_launched(const struct sweep *sweep, struct arena *arena,
                              const struct session *session)
{
    const struct attempt *launch =
        attempt_where(sweep->ctx->db, arena,
                      SQL("WHERE token = ? AND act = 'launch' AND outcome = 'pending'",
                          session->transcript.token));
    return launch && process_exists(launch->start.process) &&
           clock_ms(CLOCK_REALTIME) - file_modified_ms(session->path) < REGISTERING_MS;
}

/* Its process may have started since the holders were listed. The next sweep will know. */
static bool is_too_new_to_judge(const struct sweep *sweep, struct arena *arena,
                                const struct observation *seen)
{
    int64_t written_ms = seen->session.written_ms;
    int64_t lag_ms = seen->account ? seen->account->lives.lag_ms : 0;
    bool is_newer_than_census =
        written_ms > sweep->real_ms - lag_ms && written_ms <= clock_ms(CLOCK_REALTIME);
    return observation_ran_unseen(seen) &&
           (is_newer_than_census || is_being_launched(sweep, arena, &seen->session));
}

/*
 * One conversation can have two files, as after a revert or a copied root: the
 * newer one is its own.
 */
static const struct session *with_newer_file(struct arena *arena, const struct session *stored,
                                             const struct session *candidate)
{
    if (!candidate->path || text_equal(candidate->path, stored->path) ||
        (stored->path && candidate->written_ms <= stored->written_ms))
        return stored;
    struct session *merged = arena_copy(arena, stored, sizeof *stored);
    merged->path = candidate->path;
    merged->root = candidate->root;
    return merged;
}

void visit(struct sweep *sweep, const struct session *candidate)
{
    const struct context *ctx = sweep->ctx;
    struct arena arena = {0};
    const struct session *stored = session_load(ctx->db, &arena, candidate->id);
    struct observation seen =
        observe(ctx, &arena, sweep->census,
                stored ? with_newer_file(&arena, stored, candidate) : candidate, stored != NULL);
    seen.before = stored;
    /* A kill that is still open is the reaper's to record. */
    bool being_killed =
        stored && stored->alive && !seen.live && session_open_kill(ctx->db, candidate->id);
    if ((stored || !seen.holder_unknown) && !being_killed &&
        !is_too_new_to_judge(sweep, &arena, &seen) && !seen.session.transcript.subagent)
        record(sweep, &arena, &seen);
    arena_free(&arena);
}
