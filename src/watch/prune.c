#include "watch/prune.h"

#include "base/clock.h"
#include "session/machine.h"
#include "store/logs.h"

#define KEEP_MS (30 * DAY_MS)
#define KEEP_SAMPLES_MS (7 * DAY_MS)

static void prune(struct db *db, int64_t before, int64_t covered_seq)
{
    db_run(db, SQL("DELETE FROM events WHERE ts_ms < ? AND seq <= ?", before, covered_seq));
    db_run(db, SQL("DELETE FROM entries WHERE finished_ms BETWEEN 1 AND ?", before));
    db_run(
        db,
        SQL("DELETE FROM wakes WHERE started_ms < ? AND entry_id NOT IN (SELECT id FROM entries)",
            before));
    db_run(db, SQL("DELETE FROM kills WHERE started_ms < ? AND settled", before));
    db_run(db, SQL("DELETE FROM walls WHERE until_ms < ?", before));
    db_run(db, SQL("DELETE FROM sessions WHERE NOT alive AND max(written_ms, state_ms) < ?"
                   " AND id NOT IN (SELECT session_id FROM entries)",
                   before));
    /* A standing stop stays as long as its session, or it would be admitted a second time. */
    db_run(db, SQL("DELETE FROM stops WHERE over_ms BETWEEN 1 AND ? OR session_id NOT IN (SELECT "
                   "id FROM sessions)",
                   before));
    db_run(
        db,
        SQL("DELETE FROM notices WHERE expires_ms < ? AND id NOT IN (SELECT notice_id FROM stops)",
            before));
}

bool prune_if_due(const struct context *ctx, int64_t covered_seq, struct error *err)
{
    struct machine machine = machine_load(ctx->db, ctx->arena);
    if (ctx->dry_run || (ctx->now >= machine.pruned_ms && ctx->now - machine.pruned_ms < DAY_MS))
        return true;
    if (!logs_catch_up(ctx->db, ctx->state_dir, err))
        return false;
    db_begin(ctx->db);
    prune(ctx->db, ctx->now - KEEP_MS, covered_seq);
    db_run(ctx->db, SQL("DELETE FROM memory_samples WHERE ts_ms < ?", ctx->now - KEEP_SAMPLES_MS));
    machine.pruned_ms = ctx->now;
    machine_save(ctx->db, &machine);
    return db_commit(ctx->db, err);
}
