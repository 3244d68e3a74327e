#include "wake/way.h"

#include "base/clock.h"
#include "incident/unstick.h"

/* If the client takes longer to end its turn, the next run sends the line. */
#define INTERRUPT_PATIENCE_MS (2 * SECOND_MS)

enum { READ_EVERY_MS = 100 };

bool makes_way(enum input input)
{
    return input == INPUT_INTERRUPT || input == INPUT_COMPACT;
}

bool way_check_interrupt(struct arena *arena, const struct observation *seen,
                         struct route_choice *choice, struct error *err)
{
    struct target target;
    struct asking asking;
    if (!observation_asking(arena, seen, &target, &asking, err))
        return false;
    if (asking.id)
        choice->blocker = BLOCKER_DIALOG;
    return true;
}

static void await_interruption(const struct context *ctx, struct arena *arena, const char *id)
{
    int64_t deadline = deadline_in(INTERRUPT_PATIENCE_MS);
    struct observation seen;
    do
        clock_sleep(READ_EVERY_MS);
    while (observe_stored(ctx, arena, census_take(ctx, arena, false), id, &seen) &&
           seen.turn != TURN_INTERRUPTED && deadline_left(deadline) > 0);
}

bool way_make(const struct context *ctx, struct arena *arena, struct entry *entry, struct way way,
              struct error *err)
{
    const struct runtime *runtime = runtime_of(entry->runtime);
    bool interrupts = way.input == INPUT_INTERRUPT;
    struct error failure;
    unstick_begin(ctx, entry, way.seen, way.input);
    if (!db_commit(ctx->db, err))
        return false;
    if (ctx->dry_run)
        return true;
    if ((interrupts ? runtime->interrupt : runtime->compact)(arena, way.target, way.route,
                                                             &failure)) {
        if (interrupts)
            await_interruption(ctx, arena, entry->session_id);
        return true;
    }
    db_begin(ctx->db);
    struct entry *current = entry_load(ctx->db, arena, entry->id);
    if (current)
        unstick_fail(ctx, current, failure.message);
    return db_commit(ctx->db, err);
}
