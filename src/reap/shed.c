#include "reap/shed.h"

#include "reap/kill.h"
#include "session/evidence.h"

static enum guard shed_guard(const struct context *ctx, struct arena *arena, const char *session_id,
                             struct victim *victim)
{
    struct error ignored;
    if (!victim_observe(ctx, arena, session_id, victim, &ignored))
        return GUARD_PROBE_FAILED;
    enum guard guard = keep_from_any_kill(&victim->candidate, &ctx->config, ctx->now).guard;
    if (!guard)
        guard = victim_screen_guard(arena, victim);
    bool has_work =
        victim->candidate.queued || evidence_warrants_restart(victim->seen.session.evidence);
    if (!guard && has_work && !victim_can_relaunch(ctx, arena, victim))
        guard = GUARD_NO_WAY_BACK;
    return guard ? guard : victim_hidden_guard(ctx, arena, victim);
}

static bool gains_by_interrupt(const struct observation *seen)
{
    return seen->turn == TURN_WORKING && !runtime_of(seen->session.runtime)->interrupt_loses_work;
}

bool shed_session(const struct context *ctx, struct arena *arena, const char *session_id,
                  struct shed_result *result, struct error *err)
{
    struct lock lock = {0};
    struct victim victim;
    if (!context_require_lock(ctx, "act", &lock, err))
        return false;
    *result = (struct shed_result){.guard = shed_guard(ctx, arena, session_id, &victim)};
    bool ok = true;
    if (!result->guard) {
        const struct observation *seen = &victim.seen;
        bool interrupt = victim.screen == SCREEN_READY && gains_by_interrupt(seen);
        result->evidence = seen->session.evidence;
        ok = kill_session(ctx, arena, &victim,
                          (struct kill_order){DEATH_QUOTA_SHED, result->evidence, interrupt}, err);
    }
    lock_release(&lock);
    return ok;
}

bool stop_session(const struct context *ctx, struct arena *arena, const char *session_id,
                  struct error *err)
{
    struct lock lock = {0};
    struct victim victim;
    bool ok =
        context_require_lock(ctx, "act", &lock, err) &&
        victim_observe(ctx, arena, session_id, &victim, err) &&
        kill_session(ctx, arena, &victim,
                     (struct kill_order){DEATH_OPERATOR, victim.seen.session.evidence, false}, err);
    lock_release(&lock);
    return ok;
}
