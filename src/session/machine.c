#include "session/machine.h"

#include "base/clock.h"
#include "host/terminals.h"

#include <stdlib.h>

#include <sys/param.h>

#define CLOCK_SLACK_MS (5 * SECOND_MS)
#define SETTLING_MS (3 * MINUTE_MS)
#define CALM_SPACING_MS MINUTE_MS
#define FASTEST_SPACING_MS (8 * SECOND_MS)
#define LATE_TICK_MS (30 * SECOND_MS)

/* The slowest schedule runs every 5 minutes, and a tick may take one more. */
#define LONGEST_SILENCE_MS (6 * MINUTE_MS)

enum { NAPS_KEPT = 32 };

static const struct field fields[] = {
    FIELD(struct machine, id),
    FIELD(struct machine, swept_ms),
    FIELD(struct machine, swept_real_ms),
    FIELD(struct machine, tick_gap_ms),
    FIELD(struct machine, tick_spacing_ms),
    FIELD(struct machine, scanned_real_ms),
    FIELD(struct machine, walked_ms),
    FIELD(struct machine, walked_real_ms),
    FIELD(struct machine, watch_key),
    FIELD(struct machine, dialog_due_ms),
    FIELD(struct machine, pruned_ms),
    FIELD(struct machine, boot_id),
    FIELD(struct machine, uptime_ms),
    FIELD(struct machine, slept_ms),
    FIELD(struct machine, booted_ms),
    FIELD(struct machine, unsettled_until_ms),
    ENUM_FIELD(struct machine, pressure, pressure_names),
    FIELD(struct machine, available_kb),
    FIELD(struct machine, total_kb),
    FIELD(struct machine, critical_since_ms),
    FIELD(struct machine, oom_kills),
    FIELD(struct machine, oom_rose_ms),
    FIELD(struct machine, keyboard_ms),
    FIELD(struct machine, calm_ticks),
    FIELD(struct machine, calm_counted_ms),
    FIELD(struct machine, secrets_to_remove),
    FIELD(struct machine, restarts_to_recover),
};
static const struct table table = {"machine", SHAPE(struct machine, fields)};

struct machine machine_load(struct db *db, struct arena *arena)
{
    const struct machine *machine = table_find(db, arena, &table, SQL(""));
    return machine ? *machine : (struct machine){.id = 1};
}

void machine_save(struct db *db, struct machine *machine)
{
    table_save(db, &table, machine);
}

struct reading machine_read(const struct context *ctx)
{
    struct sql cgroups = SQL("SELECT cgroup FROM sessions WHERE alive AND cgroup NOT NULL");
    return gauge_read(ctx->arena, ctx->host_dir,
                      ctx->db ? db_strings(ctx->db, ctx->arena, cgroups) : (struct strings){0});
}

enum pressure machine_pressure(const struct config *config, const struct reading *reading)
{
    const struct reaper_config *reaper = &config->reaper;
    return gauge_level(reading, (struct thresholds){reaper->moderate_available_percent,
                                                    reaper->critical_available_percent,
                                                    reaper->moderate_psi, reaper->critical_psi});
}

bool machine_rebooted(const struct machine *last, const struct reading *reading)
{
    return (last->boot_id && reading->boot_id && !text_equal(last->boot_id, reading->boot_id)) ||
           (last->uptime_ms && reading->first_process_ms > last->uptime_ms);
}

static int64_t time_asleep_ms(const struct machine *last, const struct reading *reading)
{
    int64_t paused_ms = last->booted_ms ? reading->booted_ms - last->booted_ms : 0;
    return reading->slept_ms - last->slept_ms + MAX(paused_ms, 0);
}

struct nap machine_nap(const struct machine *last, const struct reading *reading, int64_t now)
{
    int64_t gap_ms = now - last->swept_ms;
    int64_t length_ms = machine_rebooted(last, reading)
                            ? gap_ms - reading->uptime_ms
                            : MIN(gap_ms, time_asleep_ms(last, reading));
    return last->swept_ms && length_ms > CLOCK_SLACK_MS ? (struct nap){now - length_ms, now}
                                                        : (struct nap){0};
}

void machine_save_nap(struct db *db, struct nap nap, int64_t now)
{
    if (nap.until_ms)
        db_run(db, SQL("INSERT OR REPLACE INTO naps VALUES (?, ?)", nap.from_ms, nap.until_ms));
    db_run(db, SQL("DELETE FROM naps WHERE until_ms > ? OR from_ms NOT IN (SELECT from_ms FROM naps"
                   " ORDER BY from_ms DESC LIMIT ?)",
                   now, NAPS_KEPT));
}

struct naps machine_naps(const struct context *ctx)
{
    struct naps naps = {0};
    struct machine last = machine_load(ctx->db, ctx->arena);
    /* A sweep may have stored one since `last` was read. */
    for (struct rows rows = db_query(
             ctx->db, SQL("SELECT from_ms, until_ms FROM naps WHERE until_ms <= ? ORDER BY from_ms",
                          last.swept_ms));
         rows_next(&rows);)
        LIST_ADD(ctx->arena, &naps, (struct nap){rows_int(&rows, 0), rows_int(&rows, 1)});
    struct reading reading = gauge_read_clocks(ctx->arena, ctx->host_dir);
    struct nap latest = machine_nap(&last, &reading, ctx->now);
    if (latest.until_ms)
        LIST_ADD(ctx->arena, &naps, latest);
    return naps;
}

bool machine_disturbed(const struct machine *last, const struct reading *reading, int64_t now)
{
    bool slept = !machine_rebooted(last, reading) && time_asleep_ms(last, reading) > CLOCK_SLACK_MS;
    return last->swept_ms && (slept || now < last->swept_ms - CLOCK_SLACK_MS);
}

void machine_note_tick(struct machine *next, const struct machine *last)
{
    int64_t gap_ms = next->tick_gap_ms = next->swept_ms - last->swept_ms;
    if (gap_ms >= FASTEST_SPACING_MS && gap_ms < LONGEST_SILENCE_MS &&
        llabs(gap_ms - last->tick_gap_ms) <= gap_ms / 4)
        next->tick_spacing_ms = gap_ms;
    else if (next->swept_ms > machine_overdue_ms(last, (struct naps){0}))
        next->tick_spacing_ms = 0;
}

int64_t machine_overdue_ms(const struct machine *machine, struct naps naps)
{
    int64_t silence_ms = 3 * machine->tick_spacing_ms + LATE_TICK_MS;
    if (!machine->tick_spacing_ms || silence_ms > LONGEST_SILENCE_MS)
        silence_ms = LONGEST_SILENCE_MS;
    return machine->swept_ms ? awake_for(naps, machine->swept_ms, silence_ms) : 0;
}

void machine_note_kill(struct machine *machine, int64_t now)
{
    machine->calm_ticks = 0;
    machine->calm_counted_ms = now;
}

static void count_calm(struct machine *machine, int64_t needed, int64_t now)
{
    if (machine->pressure != PRESSURE_NORMAL) {
        machine->calm_ticks = 0;
    } else if (machine->calm_ticks == 0 || (machine->calm_ticks < needed &&
                                            now - machine->calm_counted_ms >= CALM_SPACING_MS)) {
        machine->calm_ticks++;
        machine->calm_counted_ms = now;
    }
}

struct machine machine_advance(const struct machine *last, const struct reading *reading,
                               const struct config *config, int64_t now)
{
    struct machine next = *last;
    bool rebooted = machine_rebooted(last, reading);
    bool disturbed = machine_disturbed(last, reading, now);
    if (rebooted || disturbed)
        next.calm_ticks = next.critical_since_ms = next.oom_rose_ms = 0;
    if (disturbed)
        next.unsettled_until_ms = now + SETTLING_MS;
    if (last->swept_ms && !rebooted && last->oom_kills >= 0 &&
        reading->oom_kills > last->oom_kills) {
        next.oom_rose_ms = now;
        machine_note_kill(&next, now);
    }
    next.swept_ms = now;
    next.boot_id = text_or(reading->boot_id, last->boot_id);
    next.rebooted = rebooted;
    next.uptime_ms = reading->uptime_ms;
    next.slept_ms = reading->slept_ms;
    next.booted_ms = reading->booted_ms;
    next.oom_kills = reading->oom_kills;
    next.available_kb = reading->memory.available_kb;
    next.total_kb = reading->memory.total_kb;
    next.pressure = machine_pressure(config, reading);
    if (next.pressure != PRESSURE_CRITICAL)
        next.critical_since_ms = 0;
    else if (!next.critical_since_ms)
        next.critical_since_ms = now;
    count_calm(&next, config->resume_queue.required_calm_ticks, now);
    return next;
}

void machine_look_for_killers(const struct context *ctx, const struct machine *last,
                              struct machine *next)
{
    if (last->pressure < PRESSURE_MODERATE && next->pressure < PRESSURE_MODERATE)
        return;
    struct processes all = killers_list_processes(ctx->arena, ctx->host_dir);
    next->killers = killers_running(ctx->arena, ctx->host_dir, all);
    if (next->killers.of_processes || next->killers.of_units)
        next->keyboard_ms =
            MAX(last->keyboard_ms, keyboard_used_ms(ctx->arena, ctx->host_dir, all));
}
