#include "lever/lever.h"

#include "base/clock.h"
#include "lever/parts.h"
#include "words/guard.h"

static const struct {
    lever_function *pull;
    bool sweeps; /* it runs on a fresh sweep, and holds locks/sweep throughout */
} levers[] = {
    [LEVER_STOP] = {lever_stop, true},        [LEVER_WAKE] = {lever_wake, true},
    [LEVER_PAUSE] = {lever_pause, false},     [LEVER_RESUME] = {lever_resume, false},
    [LEVER_MUTE] = {lever_mute, false},       [LEVER_CANCEL] = {lever_cancel, false},
    [LEVER_REQUEUE] = {lever_requeue, true},  [LEVER_DRAIN] = {lever_drain, false},
    [LEVER_UNWATCH] = {lever_unwatch, false}, [LEVER_GOAL] = {lever_goal, false},
    [LEVER_SHED] = {lever_shed, true},        [LEVER_ANSWER] = {lever_answer, false},
    [LEVER_SAY] = {lever_say, true},          [LEVER_MIGRATE] = {lever_migrate, false},
    [LEVER_RESTORE] = {lever_restore, true},  [LEVER_NEW] = {lever_new, false},
};

bool lever_sweeps(enum lever lever)
{
    return levers[lever].sweeps;
}

bool lever_pull(struct context *ctx, const struct order *order, struct error *err)
{
    struct lock lock = {0};
    enum guard refusal = remote_guard(&ctx->config, order->by);
    bool instructs =
        order->lever == LEVER_ANSWER || order->lever == LEVER_SAY || order->lever == LEVER_NEW;
    if (refusal && instructs)
        return fail(err, EX_REFUSED, "%s", guard_words(refusal));
    ctx->by = order->by;
    bool ok = (!levers[order->lever].sweeps || sweep_first(ctx, &lock, err)) &&
              levers[order->lever].pull(ctx, order, err);
    if (ctx->db)
        db_rollback(ctx->db);
    ctx->by = (struct asker){0};
    lock_release(&lock);
    return ok;
}
