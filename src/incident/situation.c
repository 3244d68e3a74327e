#include "incident/situation.h"

#include "base/file.h"
#include "incident/runs.h"
#include "incident/wait.h"
#include "session/peers.h"

/* With others beside it, or others that wait too, nothing says which one a new session replaces. */
static bool was_alone_in_folder(const struct context *ctx, const struct session *session)
{
    return !db_int(
        ctx->db,
        SQL("SELECT 1 FROM sessions WHERE cwd = ?1 AND id != ?2 AND NOT job AND NOT alive AND"
            " (json_extract(loss, '$.alive_ms') >= ?3 OR id IN (SELECT session_id FROM incidents "
            "WHERE ended_ms = 0))",
            session->cwd, session->id, session->loss.alive_ms));
}

/* A window that was opened in its folder since, and may have this very conversation open. */
static bool may_be_reopened(const struct account *account, const struct session *session)
{
    if (!account || !session->loss.alive_real_ms)
        return false;
    LIST_EACH (window, account->lives.unplaced) {
        if (path_equal(window->cwd, session->cwd) &&
            process_started_ms(window->process) > session->loss.alive_real_ms)
            return true;
    }
    return false;
}

/* What rouse itself brought back replaces nothing. */
static bool has_newer_session(const struct context *ctx, struct arena *arena, struct census census,
                              const struct session *session)
{
    bool newer = false;
    if (!session->loss.alive_real_ms)
        return false;
    LIST_EACH (account, census) {
        LIST_EACH (live, account->lives) {
            if (live->job || live->superseded)
                continue;
            const char *cwd =
                live->cwd ? path_resolve(arena, live->cwd)
                          : db_text(ctx->db, arena,
                                    SQL("SELECT cwd FROM sessions WHERE id = ?", live->session_id));
            if (!path_equal(cwd, session->cwd))
                continue;
            if (process_started_ms(live->process) <= session->loss.alive_real_ms ||
                launched_by_rouse(ctx->db, live->session_id, &live->pane))
                return false;
            newer = true;
        }
    }
    return newer && was_alone_in_folder(ctx, session);
}

/* The sweep alone judges a death or takes in an error; until it has, nothing may be decided. */
static bool awaits_sweep(const struct observation *seen, const struct incident *incident)
{
    const struct session *session = &seen->session;
    const struct refusal *refusal = &session->transcript.refusal;
    if (seen->recorded)
        return false;
    if (!seen->live && (session->alive || observation_ran_unseen(seen)))
        return true;
    /* A sweep has recorded this holder's end since the census was taken. */
    if (seen->live && session->death && process_equal(seen->live->process, session->live.process))
        return true;
    return refusal->key && !refusal->replayed && seen->peer && seen->turn == TURN_MUTE &&
           !text_equal(refusal->key, incident->troubles[STEP_ERROR].key);
}

/* A name that watchAll made up may change; one that the owner gave may not. */
static bool is_bound_elsewhere(const struct context *ctx, const struct observation *seen,
                               const struct entry *entry)
{
    const struct session *session = &seen->session;
    bool renamed = !text_equal(session->personality, entry->personality) &&
                   config_peer(&ctx->config, session->personality);
    return renamed || !text_equal(session->root, entry->root);
}

/* A client that is started again shows the turn that its death cut short as interrupted. */
static bool has_had_a_turn(const struct incident *incident, const struct transcript *transcript,
                           const struct attempt *wake)
{
    return incident->step_kind != STEP_DEATH || transcript->prompt_ms > incident->prompt_mark_ms ||
           (wake && text_equal(transcript->token, wake->token));
}

struct situation situation_of(const struct context *ctx, struct arena *arena, struct census census,
                              const struct observation *seen, const struct entry *entry,
                              const struct incident *incident)
{
    const struct session *session = &seen->session;
    const struct live *live = seen->live;
    const struct attempt *wake = attempt_load(ctx->db, arena, entry->wake_id);
    const struct trouble *stall = &incident->troubles[STEP_GOAL];
    bool launched = wake && wake->start.process.pid;
    bool goal_unknown = seen->account && seen->account->goals_problem;
    bool goal_stalled = goal_unknown || (seen->goal && seen->goal->status >= GOAL_BLOCKED);
    const struct refusal *refusal = &session->transcript.refusal;
    const struct unstick *unstick = &entry->unstick;
    const struct attempt *cut =
        unstick->interrupted ? attempt_load(ctx->db, arena, unstick->attempt_id) : NULL;
    bool cut_by_rouse = cut && session->transcript.prompt_ms <= cut->before.line_ms;
    bool unreadable = !seen->account || observation_problem(seen);
    bool turn_cut = seen->turn == TURN_INTERRUPTED && (!seen->turn_is_fresh || cut_by_rouse);
    struct trouble wait = wait_trouble(arena, seen, &ctx->config.notices, ctx->now);
    struct situation situation = {
        .naps = ctx->naps,
        .unreadable = unreadable,
        .unknown = unreadable || awaits_sweep(seen, incident),
        .transcript = &session->transcript,
        .turn_open = session->transcript.turn == TURN_WORKING
                         ? !turn_cut
                         : seen->turn == TURN_WORKING || awaited_work(seen) == WAIT_HOOK,
        .stuck = wait_is_stuck(wait_of(&wait)),
        .needs_compacting = live && seen->turn == TURN_MUTE && refusal->context_full &&
                            !refusal->compacted && runtime_of(session->runtime)->compacts,
        .interrupted = turn_cut && !cut_by_rouse && !seen->turn_is_inherited &&
                       has_had_a_turn(incident, &session->transcript, wake),
        .declined =
            session->transcript.refusal.declined && !incident->troubles[STEP_ERROR].overruled,
        .live = live != NULL,
        .live_is_ours =
            live && (live->job || (live->shared && session->site.orphaned) ||
                     (launched && launched_by_rouse(ctx->db, session->id, &live->pane))),
        .death = session->death,
        .restartable = session_is_restartable(session),
        .lost_work = !live && session_lost_work(session) &&
                     (session->transcript.turn == TURN_WORKING || rule_admits_death(session)),
        .stale = seen->transcript_gone || seen->replaced || session->death == DEATH_REPLACED,
        .unwatched = !seen->peer,
        .unbound = seen->peer && is_bound_elsewhere(ctx, seen, entry),
        .elsewhere = seen->peer && !peer_is_here(arena, seen->peer),
        .cwd_missing = folder_is_missing(entry->cwd),
        .goal_to_resume =
            (goal_stalled && trouble_stands(stall) && stall->remedy != REMEDY_OWNER) ||
            (unstick->paused_goal && seen->goal && seen->goal->status == GOAL_PAUSED),
        .goal_updated_ms = seen->goal             ? seen->goal->updated_ms
                           : goal_unknown && wake ? wake->before.goal_ms
                                                  : 0,
        .window_ended = launched && !wake->start.windowless && !process_exists(wake->start.process),
    };
    if (!live)
        situation.successor = may_be_reopened(seen->account, session) ||
                              (entry->job ? run_is_replaced(ctx, arena, census, session)
                                          : has_newer_session(ctx, arena, census, session));
    return situation;
}
