#include "reap/reaper.h"

#include "base/clock.h"
#include "base/file.h"
#include "incident/control.h"
#include "incident/wakes.h"
#include "reap/kill.h"
#include "reap/marks.h"
#include "session/evidence.h"
#include "session/machine.h"
#include "session/peers.h"

#include <stdlib.h>

#define SHED_AFTER_MS MINUTE_MS
#define SHED_SPACING_MS MINUTE_MS
#define KILL_RESERVE_MS (2 * SECOND_MS)
enum { SHED_MIN_PERCENT = 5 };

struct ranked {
    struct mark mark;
    bool sheddable; /* it is kept for its work alone */
};

struct pass {
    const struct context *ctx;
    struct machine machine;
    bool observing; /* unarmed or paused: decisions are logged, and nothing is touched */
    struct {
        struct ranked *items; /* most memory first */
        size_t count;
    } ranks;
    int64_t reaped;
    bool idle_left; /* an idle session stands or has just gone, so work is spared for now */
};

static void keep(const struct pass *pass, struct mark *mark, enum guard guard)
{
    explain(pass->ctx, "%s: kept: %s", mark->session_id, guard_words(guard));
    mark->audited &= guard == GUARD_WORKING && mark->guard == GUARD_WORKING;
    mark->guard = guard;
    mark->marked_ms = 0;
    mark_save(pass->ctx->db, mark);
}

/* To end a session frees nothing in a cgroup that it is not in. */
static bool shares_the_pressure(const struct pass *pass, struct arena *arena,
                                const struct session *session)
{
    if (!session->cgroup)
        return true;
    struct reading own = gauge_read(arena, pass->ctx->host_dir, STRINGS(arena, session->cgroup));
    return machine_pressure(&pass->ctx->config, &own) >= pass->machine.pressure;
}

static void rank(struct pass *pass, struct arena *arena, const struct session *session,
                 int64_t memory_kb)
{
    const struct context *ctx = pass->ctx;
    const struct peer *peer = peer_of(arena, &ctx->config, session->cwd);
    if (!peer)
        return;
    struct candidate candidate = candidate_of(ctx, arena, session, peer);
    struct mark mark = mark_load(ctx->db, ctx->arena, text_copy(ctx->arena, session->id));
    enum guard guard =
        keep_from_idle_reap(&candidate, pass->machine.pressure, &ctx->config, ctx->now).guard;
    if ((!guard || guard == GUARD_WORKING) && !shares_the_pressure(pass, arena, session))
        guard = GUARD_OTHER_CGROUP;
    mark.memory_kb = memory_kb;
    if (guard == GUARD_LIMIT_HOLD && mark.guard != guard)
        event_write(
            ctx->db, ctx->now, EV_LIMIT_HOLD,
            keys_join(arena, session_keys(arena, session), KEYS(KEY("outcome", "limit-hold"))));
    if (guard)
        keep(pass, &mark, guard);
    if (!guard || guard == GUARD_WORKING)
        LIST_ADD(ctx->arena, &pass->ranks, (struct ranked){mark, guard == GUARD_WORKING});
}

static int by_memory(const void *left, const void *right)
{
    int64_t a = ((const struct ranked *)left)->mark.memory_kb,
            b = ((const struct ranked *)right)->mark.memory_kb;
    return (a < b) - (a > b);
}

static bool rank_all(struct pass *pass, struct error *err)
{
    const struct context *ctx = pass->ctx;
    struct processes all;
    if (!processes_list(ctx->arena, &all, err))
        return false;
    struct pids fence = census_fence(ctx->arena, census_take(ctx, ctx->arena, false), all);
    struct strings ids =
        db_strings(ctx->db, ctx->arena,
                   SQL("SELECT id FROM sessions WHERE alive AND personality IS NOT NULL"));
    LIST_EACH (id, ids) {
        struct arena arena = {0};
        const struct session *session = session_load(ctx->db, &arena, *id);
        if (session)
            rank(pass, &arena, session,
                 tree_memory_kb(processes_tree(&arena, all, session->live.process, fence)));
        arena_free(&arena);
    }
    if (pass->ranks.count > 0)
        qsort(pass->ranks.items, pass->ranks.count, sizeof *pass->ranks.items, by_memory);
    return db_commit(ctx->db, err);
}

static bool kill_or_log(struct pass *pass, struct arena *arena, const struct victim *victim,
                        struct mark *mark, struct kill_order order, struct error *err)
{
    const struct context *ctx = pass->ctx;
    /* Read again, as the owner's emergency stop may have come while the screen was being read. */
    if (!pass->observing && !control_load(ctx).paused_ms) {
        enum guard guard = victim_hidden_guard(ctx, arena, victim);
        if (guard) {
            keep(pass, mark, guard);
            return true;
        }
        pass->reaped++;
        return kill_session(ctx, arena, victim, order, err);
    }
    explain(ctx, "%s: would be reaped (%s)", mark->session_id, death_names[order.reason]);
    if (!mark->audited)
        event_write(
            ctx->db, ctx->now, EV_WOULD_REAP,
            keys_join(arena, death_keys(arena, &victim->seen.session, order.reason, order.evidence),
                      KEYS(KEY("memory_kb", victim->memory_kb))));
    mark->audited = true;
    mark_save(ctx->db, mark);
    return true;
}

static enum guard prove_idle(const struct pass *pass, struct arena *arena, const char *id,
                             struct victim *victim)
{
    const struct context *ctx = pass->ctx;
    struct error ignored;
    if (!victim_observe(ctx, arena, id, victim, &ignored))
        return GUARD_PROBE_FAILED;
    enum guard guard =
        keep_from_idle_reap(&victim->candidate, pass->machine.pressure, &ctx->config, ctx->now)
            .guard;
    if (!guard)
        guard = victim_screen_guard(arena, victim, 0);
    /* While it lives, a queued session can still be nudged, or continued by hand. */
    if (!guard && victim->candidate.queued &&
        !((pass->observing || queue_is_armed(&ctx->config)) &&
          victim_can_relaunch(ctx, arena, victim)))
        guard = GUARD_NO_WAY_BACK;
    return guard;
}

static bool has_budget(const struct pass *pass)
{
    const struct context *ctx = pass->ctx;
    return pass->reaped < ctx->config.reaper.max_per_sweep &&
           kills_since(ctx->db, DEATH_IDLE_REAP, ctx->now - HOUR_MS) <
               ctx->config.reaper.max_per_hour;
}

static bool reap_idle(struct pass *pass, struct arena *arena, struct mark *mark, struct error *err)
{
    const struct context *ctx = pass->ctx;
    struct victim victim;
    enum guard guard = prove_idle(pass, arena, mark->session_id, &victim);
    pass->idle_left |= guard == GUARD_NONE;
    if (guard) {
        keep(pass, mark, guard);
    } else if (!mark->marked_ms) {
        *mark = (struct mark){
            .session_id = mark->session_id, .marked_ms = ctx->now, .memory_kb = victim.memory_kb};
        mark_save(ctx->db, mark);
        event_write(ctx->db, ctx->now, EV_REAP_MARKED,
                    keys_join(arena, session_keys(arena, &victim.seen.session),
                              KEYS(KEY("pressure", pressure_names[pass->machine.pressure]),
                                   KEY("memory_kb", victim.memory_kb))));
        explain(ctx, "%s: proven idle, and marked", mark->session_id);
    } else if (ctx->now - mark->marked_ms >= MARK_RIPE_MS && has_budget(pass)) {
        return kill_or_log(pass, arena, &victim, mark,
                           (struct kill_order){.reason = DEATH_IDLE_REAP}, err);
    }
    return true;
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

static bool shed_working(struct pass *pass, struct arena *arena, struct mark *mark,
                         struct error *err)
{
    const struct context *ctx = pass->ctx;
    struct victim victim;
    struct error ignored;
    if (mark->memory_kb * 100 < pass->machine.total_kb * SHED_MIN_PERCENT ||
        !victim_observe(ctx, arena, mark->session_id, &victim, &ignored))
        return true;
    enum guard guard = keep_from_any_kill(&victim.candidate, &ctx->config, ctx->now).guard;
    if (!guard)
        guard = victim_screen_guard(arena, &victim, 0);
    if (!guard && !(queue_would_revive(ctx, &victim.seen.session) &&
                    victim_can_relaunch(ctx, arena, &victim)))
        guard = GUARD_NO_WAY_BACK;
    if (guard) {
        explain(ctx, "%s: not shed: %s", mark->session_id, guard_words(guard));
        return true;
    }
    pass->idle_left = true;
    return kill_or_log(
        pass, arena, &victim, mark,
        (struct kill_order){DEATH_PRESSURE_SHED, victim.seen.session.evidence, false}, err);
}

static bool may_shed(const struct pass *pass)
{
    const struct context *ctx = pass->ctx;
    return ctx->config.reaper.shed_working && !pass->idle_left && pass->machine.critical_since_ms &&
           ctx->now - pass->machine.critical_since_ms >= SHED_AFTER_MS &&
           (pass->observing || queue_is_armed(&ctx->config)) &&
           !kills_since(ctx->db, DEATH_PRESSURE_SHED, ctx->now - SHED_SPACING_MS);
}

static bool work_through(struct pass *pass, bool shedding, struct error *err)
{
    bool ok = true;
    LIST_EACH (ranked, pass->ranks) {
        if (!ok || ranked->sheddable != shedding || (shedding && !may_shed(pass)))
            continue;
        if (deadline_left(pass->ctx->deadline) < KILL_RESERVE_MS) {
            pass->idle_left = true;
            break;
        }
        struct arena arena = {0};
        ok = (shedding ? shed_working : reap_idle)(pass, &arena, &ranked->mark, err) &&
             db_commit(pass->ctx->db, err);
        arena_free(&arena);
    }
    return ok;
}

bool reap_sweep(const struct context *ctx, struct error *err)
{
    struct pass pass = {.ctx = ctx, .machine = machine_load(ctx->db, ctx->arena)};
    bool pressed = ctx->config.reaper.enabled && pass.machine.pressure >= PRESSURE_MODERATE;
    marks_drop(ctx->db, !pressed);
    if (!pressed)
        return db_ok(ctx->db, err);
    pass.observing = ctx->config.reaper.dry_run || control_load(ctx).paused_ms;
    struct lock lock = {0};
    bool go_on;
    bool ok = rank_all(&pass, err) && context_try_lock(ctx, "act", &lock, &go_on, err) &&
              (!go_on || (work_through(&pass, false, err) && work_through(&pass, true, err)));
    lock_release(&lock);
    return ok;
}
