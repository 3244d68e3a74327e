#include "watch/finish.h"

#include "base/clock.h"
#include "session/evidence.h"

/* A transcript can be written some time after the moment that it states. */
#define LAG_MS MINUTE_MS

/* A turn's end is not the work's, if the client has more to do by itself. */
static bool has_come_to_rest(const struct observation *seen)
{
    const struct session *session = &seen->session;
    if (!session->alive)
        return !(session->evidence & EVIDENCE_SUBAGENT);
    return session->state == SESSION_IDLE &&
           !(session->evidence & (EVIDENCE_SUBAGENT | EVIDENCE_INJECTION)) &&
           !(seen->goal && seen->goal->status == GOAL_ACTIVE);
}

/* What ended before rouse was looking is no news. */
static bool is_fresh(const struct sweep *sweep, const struct observation *seen)
{
    const struct machine *last = &sweep->last;
    int64_t since_ms = last->swept_ms < last->swept_real_ms ? last->swept_ms : last->swept_real_ms;
    return (seen->before && seen->before->state == SESSION_WORKING) ||
           (since_ms && seen->session.transcript.work.ended_ms >= since_ms - LAG_MS);
}

static bool owner_is_there(const struct sweep *sweep, struct arena *arena,
                           const struct session *session)
{
    const struct pane *pane = session_pane(session);
    struct pane_view view;
    struct error ignored;
    return session->alive && pane->socket && db_commit(sweep->ctx->db, &ignored) &&
           pane_look(arena, pane, session->live.process, &view, &ignored) && view.owner_present;
}

struct finish *finish_notice(const struct sweep *sweep, struct arena *arena,
                             struct observation *seen)
{
    struct session *session = &seen->session;
    int64_t ended_ms = session->transcript.work.ended_ms;
    if (!seen->peer || !ended_ms || !work_is_unjudged(session) || !has_come_to_rest(seen))
        return NULL;
    session->judged_ms = ended_ms;
    struct finish *finish = is_fresh(sweep, seen) ? finish_of(sweep->ctx, arena, session) : NULL;
    if (!finish)
        return NULL;
    /* Their screen shows it, but they may leave without seeing to it. */
    bool is_shown = owner_is_there(sweep, arena, session);
    finish->untold = finish_needs_owner(finish) || !is_shown;
    finish->hushed_ms = finish_needs_owner(finish) && is_shown ? sweep->ctx->now : 0;
    return finish;
}
