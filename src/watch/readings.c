#include "watch/readings.h"

#include "base/clock.h"
#include "queue/admit.h"
#include "store/events.h"
#include "store/faults.h"

#define SAMPLE_SPACING_MS (5 * MINUTE_MS)

static void rewind_times(struct db *db, int64_t by_ms, int64_t now)
{
    queue_rewind(db, by_ms, now);
    db_run(db, SQL("UPDATE notices SET created_ms = created_ms - ?1, last_ms = last_ms - ?1,"
                   " expires_ms = expires_ms - ?1 WHERE expires_ms > ?2 AND created_ms > ?1",
                   by_ms, now));
    db_run(db,
           SQL("UPDATE kills SET started_ms = started_ms - ? WHERE started_ms > ?", by_ms, now));
    db_run(db, SQL("DELETE FROM memory_samples WHERE ts_ms > ?", now));
}

void readings_record(struct round *round, bool disturbed)
{
    const struct context *ctx = round->ctx;
    const struct machine *last = &round->last, *next = &round->next;
    db_begin(ctx->db);
    machine_save(ctx->db, &round->next);
    if (round->rebooted || disturbed) {
        db_run(ctx->db, SQL("DELETE FROM marks"));
        event_write(ctx->db, ctx->now, round->rebooted ? EV_BOOTED : EV_CLOCK_DISTURBED,
                    KEYS(KEY("last_sweep", last->swept_ms)));
    }
    if (disturbed && ctx->now < last->swept_ms)
        rewind_times(ctx->db, last->swept_ms - ctx->now, ctx->now);
    bool changed = next->pressure != last->pressure;
    if (changed)
        event_write(ctx->db, ctx->now, EV_PRESSURE,
                    KEYS(KEY("level", pressure_names[next->pressure]),
                         KEY("from", pressure_names[last->pressure]),
                         KEY("available_kb", next->available_kb), KEY("total_kb", next->total_kb)));
    if (changed || ctx->now / SAMPLE_SPACING_MS != last->swept_ms / SAMPLE_SPACING_MS)
        db_run(ctx->db, SQL("INSERT OR REPLACE INTO memory_samples VALUES (?, ?, ?, ?)", ctx->now,
                            pressure_names[next->pressure], next->available_kb, next->total_kb));
    fault_track(ctx->db, ctx->now, "gauge",
                next->pressure == PRESSURE_UNKNOWN
                    ? "meminfo cannot be read, so nothing is reaped or launched"
                    : NULL);
    explain(ctx, "memory is %s: %lld of %lld kB available; %lld calm readings",
            pressure_names[next->pressure], (long long)next->available_kb,
            (long long)next->total_kb, (long long)next->calm_ticks);
}
