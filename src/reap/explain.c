#include "reap/explain.h"

#include "queue/control.h"
#include "reap/marks.h"
#include "reap/victim.h"
#include "session/evidence.h"
#include "session/machine.h"
#include "session/peers.h"

static const char *keep_words(const struct context *ctx, struct arena *arena,
                              const struct session *session, struct keep keep)
{
    const char *until =
        keep.until_ms
            ? text_format(arena, " until %s", clock_format_local(arena, keep.until_ms, ctx->now))
            : "";
    const char *reason = keep.guard == GUARD_WORKING ? evidence_words(arena, session->evidence)
                                                     : guard_words(keep.guard);
    return text_format(arena, "kept%s: %s", until, reason);
}

static const char *restraint(const struct context *ctx, struct arena *arena)
{
    if (!ctx->config.reaper.enabled)
        return ", but the reaper is off";
    if (ctx->config.reaper.dry_run)
        return ", but the reaper is not armed";
    return control_load(ctx->db, arena).paused_ms ? ", but rouse is paused" : "";
}

struct reap_explanation reap_explain(const struct context *ctx, struct arena *arena,
                                     const struct session *session)
{
    const struct peer *peer = peer_of(arena, &ctx->config, session->cwd);
    if (!peer)
        return (struct reap_explanation){
            .verdict = "keep", .guard = "unwatched", .words = "kept: it is not watched"};
    struct candidate candidate = candidate_of(ctx, arena, session, peer);
    struct mark mark = mark_load(ctx->db, arena, session->id);
    struct keep keep = keep_from_idle_reap(&candidate, machine_load(ctx->db, arena).pressure,
                                           &ctx->config, ctx->now);
    /*
     * What only its screen or a trial launch can show is known from the last sweep
     * under pressure.
     */
    if (!keep.guard && (mark.guard >= GUARD_OWNER_PRESENT || mark.guard == GUARD_OUTSIDE_TMUX))
        keep.guard = mark.guard;
    if (keep.guard)
        return (struct reap_explanation){"keep", guard_names[keep.guard], keep.until_ms,
                                         mark.memory_kb, keep_words(ctx, arena, session, keep)};
    if (!mark.marked_ms)
        return (struct reap_explanation){
            .verdict = "idle",
            .memory_kb = mark.memory_kb,
            .words = text_format(arena, "idle: would be reaped if memory ran short%s",
                                 restraint(ctx, arena))};
    int64_t ripe_ms = mark.marked_ms + MARK_RIPE_MS;
    return (struct reap_explanation){"marked", NULL, ripe_ms, mark.memory_kb,
                                     text_format(arena, "marked as idle: to be reaped from %s%s",
                                                 clock_format_local(arena, ripe_ms, ctx->now),
                                                 restraint(ctx, arena))};
}
