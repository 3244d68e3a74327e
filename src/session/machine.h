/* What the last sweep knew of the machine. Only a holder of locks/sweep writes it. */
#pragma once

#include "config/config.h"
#include "host/gauge.h"
#include "host/killers.h"
#include "session/context.h"

struct machine {
    int64_t id;
    int64_t swept_ms, swept_real_ms;
    int64_t tick_gap_ms;               /* between the last two scheduled sweeps */
    int64_t tick_spacing_ms;           /* the schedule's, once two gaps agree; else 0 */
    int64_t scanned_real_ms;           /* folders changed before this have been looked at */
    int64_t walked_ms, walked_real_ms; /* the last look at every transcript */
    /* The peers and roots at that look, to notice a change of config. */
    const char *watch_key;
    int64_t dialog_due_ms; /* when to look again for a client that a dialog holds at its start */
    int64_t pruned_ms;
    const char *boot_id;
    int64_t uptime_ms, slept_ms, booted_ms;
    int64_t unsettled_until_ms; /* wakes wait, after a suspend or a step back of the clock */
    enum pressure pressure;
    int64_t available_kb, total_kb;
    int64_t critical_since_ms;
    int64_t oom_kills, oom_rose_ms;
    /* The last key seen while a memory killer ran; kept, as terminals vanish. */
    int64_t keyboard_ms;
    int64_t calm_ticks; /* normal readings a minute apart since the last kill or boot */
    int64_t calm_counted_ms;
    bool secrets_to_remove; /* from what an earlier release stored outside the migration's reach */
    /* The database was replaced, and its queue is still to be read from the logs. */
    bool restarts_to_recover;

    /* Of the newest reading, and not stored. */
    bool rebooted;
    struct killers killers; /* none unless memory is short, or was at the reading before */
};

struct machine machine_load(struct db *db, struct arena *arena);
void machine_save(struct db *db, struct machine *machine);

/* The gauge, within the cgroups of the watched sessions that are alive. */
struct reading machine_read(const struct context *ctx);

enum pressure machine_pressure(const struct config *config, const struct reading *reading);

/* A container that has been restarted counts, though it keeps the boot id of its host. */
bool machine_rebooted(const struct machine *last, const struct reading *reading);

/* Pure: when it has been asleep or off since the last sweep, taken to end now; {0} if it has not.
 */
struct nap machine_nap(const struct machine *last, const struct reading *reading, int64_t now);

/* Stores that, if there is one, and forgets those that are long past or, by the clock, to come. */
void machine_save_nap(struct db *db, struct nap nap, int64_t now);

/* Those that are stored, and one that no sweep has seen yet. */
struct naps machine_naps(const struct context *ctx);

/* Whether the machine has slept, or its clock gone back, since the last sweep. */
bool machine_disturbed(const struct machine *last, const struct reading *reading, int64_t now);

/* Pure: the record after one more reading. */
struct machine machine_advance(const struct machine *last, const struct reading *reading,
                               const struct config *config, int64_t now);

/* Learns the schedule's spacing from a sweep that no lever asked for. */
void machine_note_tick(struct machine *next, const struct machine *last);

/* From when the ticks count as stopped; 0 if there has been none. */
int64_t machine_overdue_ms(const struct machine *machine, struct naps naps);

/* Adds the killers and the keyboard to `next`. It looks only if memory is or was short. */
void machine_look_for_killers(const struct context *ctx, const struct machine *last,
                              struct machine *next);

/* After a kill, by rouse or the kernel, calm is counted afresh. */
void machine_note_kill(struct machine *machine, int64_t now);
