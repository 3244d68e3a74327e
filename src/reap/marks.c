#include "reap/marks.h"

#include "session/evidence.h"
#include "session/machine.h"
#include "session/peers.h"
#include "words/guard.h"

static const struct field fields[] = {
    FIELD(struct mark, session_id),
    FIELD(struct mark, marked_ms),
    ENUM_FIELD(struct mark, guard, guard_names),
    FIELD(struct mark, memory_kb),
    FIELD(struct mark, audited),
};
static const struct table table = {"marks", SHAPE(struct mark, fields)};

struct mark mark_load(struct db *db, struct arena *arena, const char *session_id)
{
    const struct mark *mark =
        table_find(db, arena, &table, SQL("WHERE session_id = ?", session_id));
    return mark ? *mark : (struct mark){.session_id = session_id};
}

void mark_save(struct db *db, struct mark *mark)
{
    struct arena arena = {0};
    struct mark stored = mark_load(db, &arena, mark->session_id);
    if (!record_equal(&table.shape, &stored, mark)) {
        db_begin(db);
        table_save(db, &table, mark);
    }
    arena_free(&arena);
}

void marks_drop(struct db *db, bool all)
{
    if (db_int(db, SQL("SELECT 1 FROM marks")))
        db_run(db, SQL("DELETE FROM marks WHERE ? OR session_id NOT IN (SELECT id FROM sessions "
                       "WHERE alive)",
                       all));
}

struct verdict reap_foresee(const struct context *ctx, struct arena *arena,
                            const struct session *session, const struct peer *peer,
                            enum pressure pressure)
{
    struct candidate candidate = candidate_of(ctx, arena, session, peer);
    struct facts facts = candidate_facts(&candidate, pressure, &ctx->config, ctx->now);
    facts_close_if(&facts, GUARD_BEING_KILLED, session_open_kill(ctx->db, session->id) != 0);
    return gate_decide(ACT_REAP, false, &facts);
}

static bool needs_close_look(enum guard guard)
{
    return guard >= GUARD_OWNER_PRESENT || guard == GUARD_OUTSIDE_TMUX ||
           guard == GUARD_OTHER_CGROUP || guard == GUARD_PROBE_FAILED;
}

static const char *keep_words(const struct context *ctx, struct arena *arena,
                              const struct session *session, struct failure keep)
{
    const char *until =
        keep.until_ms
            ? text_format(arena, " until %s", clock_format_local(arena, keep.until_ms, ctx->now))
            : "";
    const char *reason = keep.guard == GUARD_WORKING ? evidence_words(arena, session->evidence)
                                                     : guard_words(keep.guard);
    return text_format(arena, "kept%s: %s", until, reason);
}

static const char *inaction_words(const struct context *ctx)
{
    if (!ctx->config.reaper.enabled)
        return ", but sessionReaper.enabled is false";
    if (ctx->config.reaper.dry_run)
        return ", but only after `rouse arm reaper`";
    return control_load(ctx).paused_ms ? ", but rouse is paused" : "";
}

struct reap_explanation reap_explain(const struct context *ctx, struct arena *arena,
                                     const struct session *session)
{
    const struct peer *peer = peer_of(arena, &ctx->config, session->cwd);
    if (!peer)
        return (struct reap_explanation){
            .verdict = "keep", .guard = "unwatched", .words = "kept: it is not watched"};
    struct mark mark = mark_load(ctx->db, arena, session->id);
    struct failure keep =
        reap_foresee(ctx, arena, session, peer, machine_load(ctx->db, arena).pressure).why;
    /*
     * What only its screen or a trial launch can show is known from the last sweep
     * under pressure.
     */
    if (!keep.guard && needs_close_look(mark.guard))
        keep.guard = mark.guard;
    if (keep.guard)
        return (struct reap_explanation){"keep", guard_names[keep.guard], keep.until_ms,
                                         mark.memory_kb, keep_words(ctx, arena, session, keep)};
    if (!mark.marked_ms)
        return (struct reap_explanation){
            .verdict = "idle",
            .memory_kb = mark.memory_kb,
            .words = text_format(arena, "idle: would be closed if memory ran short%s",
                                 inaction_words(ctx))};
    int64_t ripe_ms = mark.marked_ms + MARK_RIPE_MS;
    return (struct reap_explanation){"marked", NULL, ripe_ms, mark.memory_kb,
                                     text_format(arena, "marked as idle: to be closed from %s%s",
                                                 clock_format_local(arena, ripe_ms, ctx->now),
                                                 inaction_words(ctx))};
}
