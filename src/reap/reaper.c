#include "reap/reaper.h"

#include "act/act.h"
#include "act/kill.h"
#include "reap/marks.h"
#include "session/machine.h"
#include "session/peers.h"
#include "words/guard.h"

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
    struct actor actor;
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

static void rank(struct pass *pass, struct arena *arena, const struct session *session,
                 int64_t memory_kb)
{
    const struct context *ctx = pass->ctx;
    const struct peer *peer = peer_of(arena, &ctx->config, session->cwd);
    if (!peer)
        return;
    struct mark mark = mark_load(ctx->db, ctx->arena, text_copy(ctx->arena, session->id));
    enum guard guard = reap_foresee(ctx, arena, session, peer, pass->machine.pressure).why.guard;
    if ((!guard || guard == GUARD_WORKING) &&
        victim_is_in_other_cgroup(ctx, arena, session, pass->machine.pressure))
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

static void note_would_reap(const struct pass *pass, struct arena *arena,
                            const struct subject *subject, struct mark *mark, enum act act)
{
    const struct context *ctx = pass->ctx;
    enum death reason = act == ACT_REAP ? DEATH_IDLE_REAP : DEATH_PRESSURE_SHED;
    explain(ctx, "%s: would be reaped (%s)", mark->session_id, death_names[reason]);
    if (!mark->audited)
        event_write(ctx->db, ctx->now, EV_WOULD_REAP,
                    keys_join(arena,
                              death_keys(arena, &subject->seen.session, reason,
                                         observation_evidence(&subject->seen, ctx->now)),
                              KEYS(KEY("memory_kb", mark->memory_kb))));
    mark->audited = true;
    mark_save(ctx->db, mark);
}

/*
 * Asks the gate, and if it `is_due` for the kill itself. Sets *guard to what keeps the session:
 * nothing, if it has gone or would go.
 */
static bool ask(struct pass *pass, struct arena *arena, struct mark *mark, enum act act,
                bool is_due, enum guard *guard, struct error *err)
{
    struct act_request request = {.act = act,
                                  .depth = is_due && !pass->observing ? DEPTH_ACT : DEPTH_FORESEE};
    struct subject subject;
    struct act_result result;
    *guard = GUARD_PROBE_FAILED;
    actor_recount(&pass->actor, false);
    if (!actor_look(&pass->actor, arena, (struct purpose){.session_id = mark->session_id},
                    &subject))
        return true;
    if (!act_attempt(&pass->actor, arena, &subject, request, &result, err))
        return false;
    /* The owner's emergency stop may have come since the pass began. */
    *guard = result.verdict.why.guard == GUARD_PAUSED ? GUARD_NONE : result.verdict.why.guard;
    if (result.attempt)
        pass->reaped++;
    else if (is_due && !*guard)
        note_would_reap(pass, arena, &subject, mark, act);
    return true;
}

static bool has_budget(const struct pass *pass)
{
    const struct context *ctx = pass->ctx;
    return pass->reaped < ctx->config.reaper.max_per_sweep &&
           kills_since(ctx->db, DEATH_IDLE_REAP, ctx->now - HOUR_MS) <
               ctx->config.reaper.max_per_hour;
}

static void note_mark(const struct pass *pass, struct arena *arena, struct mark *mark)
{
    const struct context *ctx = pass->ctx;
    const struct session *session = session_load(ctx->db, arena, mark->session_id);
    *mark = (struct mark){
        .session_id = mark->session_id, .marked_ms = ctx->now, .memory_kb = mark->memory_kb};
    mark_save(ctx->db, mark);
    if (session)
        event_write(ctx->db, ctx->now, EV_REAP_MARKED,
                    keys_join(arena, session_keys(arena, session),
                              KEYS(KEY("pressure", pressure_names[pass->machine.pressure]),
                                   KEY("memory_kb", mark->memory_kb))));
    explain(ctx, "%s: proven idle, and marked", mark->session_id);
}

static bool reap_idle(struct pass *pass, struct arena *arena, struct mark *mark, struct error *err)
{
    bool is_ripe = mark->marked_ms && pass->ctx->now - mark->marked_ms >= MARK_RIPE_MS;
    enum guard guard;
    if (!ask(pass, arena, mark, ACT_REAP, is_ripe && has_budget(pass), &guard, err))
        return false;
    pass->idle_left |= guard == GUARD_NONE;
    if (guard)
        keep(pass, mark, guard);
    else if (!mark->marked_ms)
        note_mark(pass, arena, mark);
    return true;
}

static bool shed_working(struct pass *pass, struct arena *arena, struct mark *mark,
                         struct error *err)
{
    enum guard guard;
    if (mark->memory_kb * 100 < pass->machine.total_kb * SHED_MIN_PERCENT)
        return true;
    if (!ask(pass, arena, mark, ACT_SHED, true, &guard, err))
        return false;
    if (guard)
        explain(pass->ctx, "%s: not shed: %s", mark->session_id, guard_words(guard));
    pass->idle_left = guard == GUARD_NONE;
    return true;
}

static bool may_shed(const struct pass *pass)
{
    const struct context *ctx = pass->ctx;
    int64_t critical_ms = pass->machine.critical_since_ms;
    bool has_been_critical = critical_ms && ctx->now - critical_ms >= SHED_AFTER_MS;
    bool would_come_back = pass->observing || queue_is_armed(&ctx->config);
    bool is_last_resort = ctx->config.reaper.shed_working && !pass->idle_left;
    return is_last_resort && has_been_critical && would_come_back &&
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
    struct pass pass = {.ctx = ctx, .actor.ctx = ctx, .machine = machine_load(ctx->db, ctx->arena)};
    bool pressed = ctx->config.reaper.enabled && pass.machine.pressure >= PRESSURE_MODERATE;
    marks_drop(ctx->db, !pressed);
    if (!pressed)
        return db_ok(ctx->db, err);
    pass.observing = ctx->config.reaper.dry_run || control_load(ctx).paused_ms;
    bool go_on;
    bool ok = rank_all(&pass, err) && actor_try_begin(&pass.actor, &go_on, err) &&
              (!go_on || (work_through(&pass, false, err) && work_through(&pass, true, err)));
    return actor_end(&pass.actor, ok, err);
}
