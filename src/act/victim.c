#include "act/victim.h"

#include "session/evidence.h"
#include "session/machine.h"
#include "session/peers.h"

/* A longer wait, as at a weekly limit, is not worth the memory: a launch resumes it. */
#define LIMIT_HOLD_MS (6 * HOUR_MS)

struct candidate candidate_of(const struct context *ctx, struct arena *arena,
                              const struct session *session, const struct peer *peer)
{
    const struct entry *entry = entry_open_for(ctx->db, arena, session->id);
    return (struct candidate){
        .session = session,
        .peer = peer,
        .started_ms = process_started_ms(session->live.process),
        .queued = entry != NULL,
        .waking = entry && entry->status == STATUS_STARTING,
    };
}

static int64_t if_ahead(int64_t ms, int64_t now)
{
    return ms > now ? ms : 0;
}

static void find_limit_hold(const struct candidate *candidate, const struct config *config,
                            int64_t now, struct facts *facts)
{
    const struct refusal *refusal = &candidate->session->transcript.refusal;
    bool waits = refusal->key && refusal->remedy == REMEDY_WAIT && !refusal->declined;
    if (!waits || refusal->resets_ms - refusal->event_ms > LIMIT_HOLD_MS)
        return;
    facts_close_until(facts, GUARD_LIMIT_HOLD,
                      if_ahead(refusal->resets_ms + config->limit_resume.grace_ms, now));
    /* Until the wait is over, not merely due: else one tick could reap what it is about to wake. */
    facts_close_if(facts, GUARD_LIMIT_HOLD, candidate->queued);
}

static int64_t proven_idle_ms(const struct candidate *candidate, enum pressure pressure,
                              const struct config *config)
{
    const struct session *session = candidate->session;
    int64_t idle_since = later_of(later_of(session->transcript.line_ms, session->live.status_ms),
                                  candidate->started_ms);
    return idle_since + (pressure == PRESSURE_CRITICAL ? config->reaper.critical_idle_ms
                                                       : config->reaper.moderate_idle_ms);
}

struct facts candidate_facts(const struct candidate *candidate, enum pressure pressure,
                             const struct config *config, int64_t now)
{
    const struct session *session = candidate->session;
    struct facts facts = {0};
    facts_close_if(&facts, GUARD_NO_TRANSCRIPT, !session->path);
    facts_close_if(&facts, GUARD_PROTECTED, candidate->peer->protected);
    facts_close_if(&facts, GUARD_DAEMON, session->live.shared);
    facts_close_if(&facts, GUARD_OUTSIDE_TMUX, !session->live.pane.socket);
    facts_close_until(&facts, GUARD_YOUNG,
                      if_ahead(candidate->started_ms + config->reaper.min_age_ms, now));
    facts_close_if(&facts, GUARD_WAKING, candidate->waking);
    find_limit_hold(candidate, config, now, &facts);
    if (session->evidence)
        facts_close_if(&facts, GUARD_WORKING, true);
    else
        facts_close_until(&facts, GUARD_RECENTLY_ACTIVE,
                          if_ahead(proven_idle_ms(candidate, pressure, config), now));
    return facts;
}

struct session victim_as_seen(const struct observation *seen, int64_t now)
{
    struct session session = seen->session;
    session.live = *seen->live;
    session.evidence = observation_evidence(seen, now);
    return session;
}

bool victim_is_in_other_cgroup(const struct context *ctx, struct arena *arena,
                               const struct session *session, enum pressure pressure)
{
    if (!session->cgroup)
        return false;
    struct reading own = gauge_read(arena, ctx->host_dir, STRINGS(arena, session->cgroup));
    return machine_pressure(&ctx->config, &own) < pressure;
}

void victim_find_facts(struct actor *actor, struct arena *arena, const struct observation *seen,
                       const struct act_request *request, struct facts *facts)
{
    const struct context *ctx = actor->ctx;
    struct session session = victim_as_seen(seen, ctx->now);
    if (request->follows_menu)
        session.live.status_ms = 0;
    struct candidate candidate = candidate_of(ctx, arena, &session, seen->peer);
    enum pressure pressure = machine_load(ctx->db, arena).pressure;
    struct facts own = candidate_facts(&candidate, pressure, &ctx->config, ctx->now);
    facts_add(facts, &own);
    /* Without the whole list of holders, a descendant that is another session could not be told. */
    LIST_EACH (account, actor->census)
        facts_close_for(facts, GUARD_PROBE_FAILED, account->lives_problem);
    if (gate_heeds(request->act, request->ordered, GUARD_OTHER_CGROUP))
        facts_close_if(facts, GUARD_OTHER_CGROUP,
                       victim_is_in_other_cgroup(ctx, arena, &session, pressure));
}

static bool can_relaunch(const struct context *ctx, struct arena *arena,
                         const struct session *session, const struct peer *peer)
{
    struct launch_plan plan = {0};
    struct error ignored;
    bool is_known = session->recipe.recorded && !session->live.contested;
    bool is_wanted = !session_is_stopped_by_owner(session) &&
                     (!session->job || peer->resume_on_reap) && peer_is_here(arena, peer);
    return is_known && is_wanted && folder_exists(session->cwd) &&
           launch_foresee(ctx, arena, (struct launch_request){.session = session, .peer = peer},
                          &plan, &ignored) &&
           !plan.gap.kind;
}

static bool queue_would_revive(const struct context *ctx, const struct session *session)
{
    const struct resume_queue_config *queue = &ctx->config.resume_queue;
    return evidence_warrants_restart(session->evidence) && session->transcript.turn != TURN_MUTE &&
           restarts_today(ctx->db, session->id, ctx->now) < queue->max_resurrections &&
           wakes_today(ctx->db, session->id, ctx->now) < queue->max_wakes_per_day &&
           db_int(ctx->db, SQL("SELECT count(*) FROM entries WHERE finished_ms = 0")) <
               queue->max_queue_size;
}

bool victim_has_way_back(const struct context *ctx, struct arena *arena,
                         const struct observation *seen, const struct act_request *request)
{
    struct session session = victim_as_seen(seen, ctx->now);
    bool is_queued = entry_open_for(ctx->db, arena, session.id) != NULL;
    bool sheds_unasked = request->act == ACT_SHED && !request->ordered;
    if (!is_queued && !sheds_unasked && !evidence_warrants_restart(session.evidence))
        return true;
    /* While it lives, a queued session can still be nudged, or continued by hand. */
    bool queue_acts =
        queue_is_armed(&ctx->config) || request->ordered || ctx->config.reaper.dry_run;
    return queue_acts && (!sheds_unasked || queue_would_revive(ctx, &session)) &&
           can_relaunch(ctx, arena, &session, seen->peer);
}
