#include "session/observation.h"

#include "base/clock.h"
#include "base/file.h"
#include "runtime/reader.h"
#include "runtime/remedy.h"
#include "runtime/timetable.h"
#include "runtime/typing.h"
#include "session/evidence.h"
#include "session/peers.h"
#include "session/reach.h"
#include "session/veil.h"

/* How far a client's status file and its transcript can lag behind each other. */
#define STATUS_LAG_MS (2 * SECOND_MS)

static bool has_moved_on(const struct account *account, const struct session *session)
{
    if (!account || !session->alive || session->live.shared)
        return false;
    LIST_EACH (live, account->lives) {
        if (process_equal(live->process, session->live.process))
            return true;
    }
    return false;
}

static void find_holder(struct observation *seen, struct census census)
{
    struct session *session = &seen->session;
    seen->account = census_account(census, session->runtime, session->root);
    const struct live *holder = census_holder(census, session->id, &seen->account);
    if (holder && !holder->superseded) {
        seen->live = holder;
        session->root = seen->account->root;
        session->path = text_or(holder->path, session->path);
        return;
    }
    seen->replaced = holder || has_moved_on(seen->account, session);
    const struct account *account = seen->account;
    bool is_being_handed_over =
        account && account->lives.handover && session->alive && session->live.shared;
    bool listing_failed = account && account->lives_problem;
    seen->holder_unknown = !seen->replaced && (listing_failed || is_being_handed_over);
}

static bool read_transcript(struct arena *arena, struct observation *seen, struct error *err)
{
    struct session *session = &seen->session;
    struct transcript transcript = session->transcript;
    if (!runtime_of(session->runtime)->read(arena, session->path, &transcript, &seen->met, err))
        return false;
    /* Another conversation's file has taken its place. */
    if (transcript.session_id && !text_equal(transcript.session_id, session->id)) {
        seen->transcript_gone = true;
        seen->met = (struct refusals){0};
        session->path = NULL;
        return true;
    }
    session->transcript = transcript;
    session->written_ms = transcript.modified_ms;
    return true;
}

static bool follow_transcript(struct arena *arena, struct observation *seen, struct error *err)
{
    struct session *session = &seen->session;
    const struct runtime *runtime = runtime_of(session->runtime);
    /* It has had no prompt yet. The sweep's scan of the folders will bring its file. */
    if (!session->path && seen->before && !session->transcript.session_id)
        return true;
    const char *likely = seen->live && !session->path ? seen->live->likely_path : NULL;
    if (likely && file_exists(likely))
        session->path = likely;
    if (runtime->can_read(session->path)) {
        if (read_transcript(arena, seen, err))
            return true;
        if (!error_is_missing(err))
            return false;
    }
    const char *path = NULL;
    if (!runtime->find_transcript(arena, session->root, session->id, &path, err))
        return false;
    seen->transcript_gone = !path && session->transcript.session_id;
    session->path = path;
    /* A compressed file is present, and what was read of it still holds. */
    return !runtime->can_read(path) || read_transcript(arena, seen, err);
}

/* A client that was started with a TZ of its own states its resets in that zone. */
static void refine_reset(struct arena *arena, struct observation *seen)
{
    struct refusal *latest = &seen->session.transcript.refusal;
    struct strings variables;
    struct error gone;
    if (latest->reset_source != RESET_TEXT || seen->met.count == 0)
        return;
    if (!seen->live || !process_environment(arena, seen->live->process.pid, &variables, &gone))
        variables = seen->session.recipe.variables;
    const char *zone = strings_lookup(variables, "TZ");
    if (!zone)
        return;
    refusal_judge(latest, zone);
    LIST_EACH (refusal, seen->met)
        refusal_judge(refusal, zone);
}

/* The client is still at it, as when it asks the model once more, or its goal will be. */
static bool goes_on_unanswered(const struct observation *seen)
{
    const struct transcript *transcript = &seen->session.transcript;
    enum stop stop = stop_of(transcript->refusal.error_type);
    bool may_pass = stop_is_models_slip(stop) || stop == STOP_UNCHECKED || stop == STOP_GOAL_PAUSED;
    bool has_goal = seen->goal && seen->goal->status == GOAL_ACTIVE;
    bool is_at_work = seen->live && (seen->live->status == LIVE_BUSY || has_goal);
    return transcript->turn == TURN_MUTE && may_pass && is_at_work;
}

/*
 * Some versions write no end to a short turn. Escape leaves no line only before the model's first
 * output, so a turn that got further, in this process, ended by itself.
 */
static bool has_ended_unmarked(const struct observation *seen)
{
    const struct transcript *transcript = &seen->session.transcript;
    enum last last = transcript->read_state.last;
    return !seen->turn_is_fresh && !seen->turn_is_inherited && !transcript->tool_running &&
           (last == LAST_WORK || last == LAST_WORDS) &&
           process_started_ms(seen->live->process) < transcript->line_ms;
}

static void refine_turn(const struct context *ctx, struct arena *arena, struct observation *seen)
{
    struct transcript *transcript = &seen->session.transcript;
    const struct live *live = seen->live;
    /* If the client states no status either, only time can tell. */
    if (live && live->status == LIVE_UNSTATED && transcript_may_have_finished(transcript) &&
        ctx->now >= awake_for(ctx->naps, transcript->line_ms, ctx->config.notices.silent_turn_ms))
        reader_finish(&(struct reader){.arena = arena, .transcript = transcript});
    seen->turn = goes_on_unanswered(seen) ? TURN_WORKING : transcript->turn;
    /*
     * A new daemon loads the thread of a window that reconnects, but does not go on with its turn.
     */
    if (live && live->shared && seen->session.site.orphaned && transcript->turn == TURN_WORKING &&
        process_started_ms(live->process) > transcript->line_ms) {
        seen->turn = TURN_INTERRUPTED;
        seen->turn_is_inherited = true;
    }
    if (!live || live->status != LIVE_IDLE || transcript->turn != TURN_WORKING)
        return;
    int64_t real = clock_ms(CLOCK_REALTIME);
    seen->turn = TURN_INTERRUPTED;
    seen->turn_is_inherited =
        process_started_ms(live->process) - transcript->modified_ms > STATUS_LAG_MS;
    seen->turn_is_fresh =
        real - live->status_ms < STATUS_LAG_MS || real - transcript->modified_ms < STATUS_LAG_MS;
    if (has_ended_unmarked(seen)) {
        reader_finish(&(struct reader){.arena = arena, .transcript = transcript});
        seen->turn = transcript->turn;
    }
}

static void attribute(const struct context *ctx, struct arena *arena, struct observation *seen)
{
    struct session *session = &seen->session;
    const char *cwd = session->transcript.cwd;
    if (!cwd && seen->live)
        cwd = seen->live->cwd;
    if (!cwd && seen->goal)
        cwd = seen->goal->cwd;
    if (text_starts(cwd, "/") && !text_equal(cwd, session->cwd))
        session->cwd = path_resolve(arena, cwd);
    seen->peer = seen->account ? peer_of(arena, &ctx->config, session->cwd) : NULL;
    session->personality =
        seen->peer ? peer_name(&ctx->config, seen->peer, session->personality) : NULL;
    if (seen->live)
        session->job = seen->live->job;
    else if (!session->live.process.pid)
        session->job = session->transcript.job;
}

/* A title that was once seen to be made from the conversation stays so. */
static void follow_title(struct observation *seen, bool has_written)
{
    struct session *session = &seen->session;
    struct title title =
        seen->live && seen->live->title.text ? seen->live->title : session->transcript.title;
    bool same = text_equal(title.text, session->title.text);
    if (!title.text || (same && !has_written))
        return;
    const struct title *read = &session->transcript.title;
    title.given = title.given && (!same || session->title.given) &&
                  (read->given || !text_equal(read->text, title.text));
    session->title = title;
}

static void follow_name(struct arena *arena, struct observation *seen)
{
    struct session *session = &seen->session;
    const struct transcript *transcript = &session->transcript;
    const struct session *before = seen->before;
    bool has_written = !before || before->written_ms != session->written_ms;
    follow_title(seen, has_written);
    if (!has_written && text_equal(before->cwd, session->cwd))
        return;
    session->checkout = checkout_of(arena, session->cwd);
    session->checkout.branch = text_or(transcript->branch, session->checkout.branch);
}

static void look_for_traces(struct arena *arena, struct observation *seen)
{
    struct session *session = &seen->session;
    struct site *site = &session->site;
    if (seen->live || seen->replaced || seen->holder_unknown || !seen->account)
        return;
    const struct trace *trace = veil_trace(&seen->account->lives, session, seen->before);
    if (trace)
        session->recipe.sandbox = text_or(session->recipe.sandbox, "one that was out of sight");
    /* Only a thorough search finds a client that has no record. */
    if (trace || seen->account->thorough || session->alive || site->veil != VEIL_NAMELESS) {
        site->veil = trace && !trace->ended ? trace->veil : VEIL_NONE;
        site->veil_record = site->veil ? trace->record : NULL;
    }
    if (!site->veil)
        return;
    session->out_of_sight = true;
    seen->unseen = veil_words(arena, site->veil, site->veil_record);
    /* Its process is still in sight, so its end can be judged as any other's. */
    seen->holder_unknown = session->alive && process_exists(session->live.process);
}

struct observation observe(const struct context *ctx, struct arena *arena, struct census census,
                           const struct session *session, bool stored)
{
    struct observation seen = {
        .before = stored ? session : NULL, .session = *session, .naps = ctx->naps};
    struct error err;
    find_holder(&seen, census);
    if (seen.account) {
        seen.goal = goals_find(seen.account->goals, session->id);
        if (!follow_transcript(arena, &seen, &err))
            seen.transcript_problem = text_copy(arena, err.message);
    }
    refine_reset(arena, &seen);
    refine_turn(ctx, arena, &seen);
    attribute(ctx, arena, &seen);
    follow_name(arena, &seen);
    look_for_traces(arena, &seen);
    return seen;
}

bool observe_stored(const struct context *ctx, struct arena *arena, struct census census,
                    const char *id, struct observation *observation)
{
    const struct session *session = session_load(ctx->db, arena, id);
    if (session)
        *observation = observe(ctx, arena, census, session, true);
    return session != NULL;
}

const char *observation_problem(const struct observation *observation)
{
    if (observation->unseen)
        return observation->unseen;
    return observation->holder_unknown ? observation->account->lives_problem
                                       : observation->transcript_problem;
}

bool observation_ran_unseen(const struct observation *seen)
{
    const struct transcript *now = &seen->session.transcript;
    if (seen->live || !seen->before)
        return !seen->live;
    const struct transcript *then = &seen->before->transcript;
    bool has_new_words = now->prompt_ms > then->prompt_ms || now->reply_ms > then->reply_ms;
    bool has_new_wake = !text_equal(now->token, then->token);
    bool has_new_exit = now->exited && !then->exited;
    return !seen->before->alive && (has_new_words || has_new_wake || has_new_exit);
}

void observation_note_overdue(struct arena *arena, struct observation *seen, int64_t now)
{
    struct transcript *transcript = &seen->session.transcript;
    const struct live *live = seen->live;
    if (!live || live->job || seen->transcript_problem)
        return;
    bool is_at_rest =
        seen->turn == TURN_IDLE && live->status != LIVE_BUSY && live->status != LIVE_ASKING;
    bool has_schedule = transcript->wakeup_ms || transcript->tasks.count > 0;
    if (!is_at_rest || !has_schedule)
        return;
    struct refusal missed = timetable_overdue(arena, transcript, session_zone(&seen->session),
                                              process_started_ms(live->process), seen->naps, now);
    if (missed.key) {
        transcript->refusal = missed;
        seen->turn = transcript->turn = TURN_MUTE;
    }
}

/* A client writes a line in one call, however busy the machine. */
#define HALF_WRITTEN_MS MINUTE_MS

/* When its client could no longer write, or 0. A line that a kill tore is an earlier process's. */
static int64_t cut_ms(const struct observation *seen, int64_t now)
{
    const struct transcript *transcript = &seen->session.transcript;
    const struct live *live = seen->live;
    bool full = seen->account->disk_full;
    if (transcript->unended && (full || now - transcript->modified_ms >= HALF_WRITTEN_MS) &&
        transcript->modified_ms > process_started_ms(live->process))
        return transcript->modified_ms;
    bool lacks_prompt = live->prompted_ms > transcript->line_ms + STATUS_LAG_MS;
    return full && lacks_prompt ? live->prompted_ms : 0;
}

void observation_note_cut(struct arena *arena, struct observation *seen, int64_t now)
{
    struct transcript *transcript = &seen->session.transcript;
    if (!seen->live || seen->transcript_problem || seen->turn == TURN_MUTE ||
        seen->live->status == LIVE_BUSY || seen->live->status == LIVE_ASKING)
        return;
    int64_t at_ms = cut_ms(seen, now);
    if (!at_ms)
        return;
    reader_halt(&(struct reader){.arena = arena, .transcript = transcript}, STOP_CUT_SHORT,
                REMEDY_OWNER, NULL);
    transcript->refusal.event_ms = at_ms;
    seen->turn = TURN_MUTE;
}

int64_t observation_evidence(const struct observation *observation, int64_t now)
{
    const struct session *session = &observation->session;
    const struct live *live = observation->live;
    struct signs signs = {
        .transcript = &observation->session.transcript,
        .turn = observation->turn,
        .status = live ? live->status : LIVE_UNSTATED,
        .goal_active = observation->goal && observation->goal->status == GOAL_ACTIVE,
        .subagent_working = live && live->subagent_working,
        .has_task =
            !session->job && timetable_has_task(&session->transcript, session_zone(session), now),
        .children_busy = live && observation->session.activity.busy,
    };
    return evidence_gather(&signs, now);
}

bool observation_target(struct arena *arena, const struct observation *observation,
                        struct target *target, struct error *err)
{
    const struct session *session = &observation->session;
    const struct live *live = observation->live;
    *target = (struct target){session->root, live, &session->transcript, &session->recipe,
                              .path = session->path};
    struct live window = {.process = session->link.client, .pane = session->link.pane};
    if (live->shared && window.pane.socket)
        target->window = arena_copy(arena, &window, sizeof window);
    if (!live->pane.socket)
        return true;
    struct pane_view *view = NEW(arena, struct pane_view);
    if (!pane_look(arena, &live->pane, live->process, view, err))
        return error_is_missing(err);
    if (view->in_foreground)
        target->view = view;
    return true;
}

static bool hides_composer(struct arena *arena, const struct session *session,
                           const struct pane_view *view)
{
    enum screen screen = runtime_of(session->runtime)->screen.read(arena, view);
    return screen == SCREEN_DIALOG || screen == SCREEN_UNKNOWN;
}

bool observation_await_target(struct arena *arena, const struct observation *observation,
                              int64_t patience_ms, struct target *target, struct error *err)
{
    const struct session *session = &observation->session;
    for (int64_t deadline = deadline_in(patience_ms);; clock_sleep(LOOK_EVERY_MS)) {
        if (!observation_target(arena, observation, target, err))
            return false;
        if (!target->view || session->job || deadline_left(deadline) == 0 ||
            !hides_composer(arena, session, target->view))
            return true;
    }
}

bool observation_may_ask(const struct observation *seen)
{
    return seen->live && seen->turn != TURN_MUTE &&
           runtime_of(seen->session.runtime)->may_ask(seen->live, &seen->session.transcript);
}

bool observation_asking(struct arena *arena, const struct observation *seen, struct target *target,
                        struct asking *asking, struct error *err)
{
    *asking = (struct asking){0};
    if (observation_problem(seen))
        return fail(err, EX_UNAVAILABLE, "%s", observation_problem(seen));
    if (!observation_may_ask(seen))
        return true;
    if (!observation_target(arena, seen, target, err) ||
        !runtime_of(seen->session.runtime)->read_asking(arena, target, asking, err))
        return false;
    if (asking->id)
        asking->gap = prompt_gap(arena, &seen->session, seen->live, asking);
    if (asking->gap.kind)
        asking->obstacle = gap_names[asking->gap.kind];
    return true;
}
