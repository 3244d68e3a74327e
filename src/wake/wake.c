#include "wake/wake.h"

#include "act/settle.h"
#include "wake/entries.h"
#include "wake/instruct.h"
#include "wake/opening.h"
#include "wake/park.h"
#include "wake/runaways.h"

/* With nothing to do, a step only records that it ran, and that costs a commit. */
#define IDLE_STEP_SPACING_MS (50 * SECOND_MS)

static bool has_acts(const struct context *ctx)
{
    return db_int(ctx->db, SQL("SELECT 1 FROM entries WHERE finished_ms = 0")) ||
           acts_are_unsettled(ctx) || instruct_has_work(ctx) || opening_is_due(ctx) ||
           parking_has_work(ctx) || runaways_await_interrupt(ctx);
}

bool wake_has_work(const struct context *ctx)
{
    return db_int(ctx->db, SQL("SELECT ?1 NOT BETWEEN ticked_ms AND ticked_ms + ?2 FROM control",
                               ctx->now, IDLE_STEP_SPACING_MS)) ||
           has_acts(ctx);
}

static bool has_made_way(const struct context *ctx)
{
    return db_int(ctx->db, SQL("SELECT 1 FROM attempts WHERE outcome = 'pending' AND started_ms = ?"
                               " AND act IN ('interrupt', 'compact')",
                               ctx->now));
}

static bool work_through(struct actor *actor, bool *woke, struct error *err)
{
    if (!acts_settle(actor, NULL, err) || !instruct_step(actor, NULL, err) ||
        !instruct_pass_on_failures(actor->ctx, err) || !entries_advance(actor, woke, err))
        return false;
    /* The line can follow an interrupt at once. */
    return (!has_made_way(actor->ctx) || entries_advance(actor, woke, err)) &&
           opening_step(actor, err) && runaways_interrupt(actor, err) && parking_step(actor, err);
}

bool wake_step(const struct context *ctx, bool at_once, bool *woke, struct error *err)
{
    struct actor actor = {.ctx = ctx, .in_tick = true, .at_once = at_once};
    bool go_on = false;
    *woke = false;
    bool ok = !has_acts(ctx) ||
              (actor_try_begin(&actor, &go_on, err) && (!go_on || work_through(&actor, woke, err)));
    *woke |= actor.started || actor.woken.count > 0;
    if (!actor_end(&actor, ok, err))
        return false;
    /* A pause that had to be kept in a file goes into the database once that can be written. */
    if (control_load(ctx).paused_ms && control_pause(ctx) && !db_commit(ctx->db, err))
        return false;
    db_run(ctx->db, SQL("UPDATE control SET ticked_ms = ?", ctx->now));
    return db_ok(ctx->db, err);
}
