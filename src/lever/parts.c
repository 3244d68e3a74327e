#include "lever/parts.h"

#include "act/settle.h"
#include "base/clock.h"
#include "watch/watch.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define SWEEP_TIME_MS (10 * SECOND_MS)
#define EFFECT_WAIT_MS (4 * SECOND_MS)
enum { POLL_MS = 100 };

void order_reply(const struct order *order, const char *format, ...)
{
    char *line;
    va_list args;
    va_start(args, format);
    if (vasprintf(&line, format, args) < 0)
        out_of_memory();
    va_end(args);
    order->reply(order->listener, line);
    free(line);
}

bool sweep_first(struct context *ctx, struct lock *lock, struct error *err)
{
    if (!context_require_lock(ctx, "sweep", lock, err) || !clock_now(&ctx->now, err))
        return false;
    ctx->deadline = deadline_in(SWEEP_TIME_MS);
    struct context own = *ctx;
    own.by = (struct asker){0};
    own.off_schedule = true;
    own.unquoted = false;
    return kills_settle(&own, err) && watch_sweep(&own, err);
}

bool sweep_now(struct context *ctx, struct error *err)
{
    struct lock lock = {0};
    bool ok = sweep_first(ctx, &lock, err);
    lock_release(&lock);
    return ok;
}

bool await_outcome(struct actor *actor, const struct attempt **attempt, struct error *err)
{
    const struct context *ctx = actor->ctx;
    int64_t deadline = deadline_in(ctx->dry_run ? 0 : EFFECT_WAIT_MS);
    do {
        clock_sleep(POLL_MS);
        actor_recount(actor, false);
        if (!acts_settle(actor, (*attempt)->session_id, err))
            return false;
        const struct attempt *stored = attempt_load(ctx->db, ctx->arena, (*attempt)->id);
        *attempt = stored ? stored : *attempt;
    } while ((*attempt)->outcome == OUTCOME_PENDING && deadline_left(deadline) > 0);
    return db_ok(ctx->db, err);
}

bool sessions_meant(const struct context *ctx, const char *name, struct strings *ids,
                    struct error *err)
{
    if (!sessions_of_peer(ctx->db, ctx->arena, name, ids, err))
        return false;
    if (ids->count > 0 || config_peer(&ctx->config, name))
        return true;
    const struct session *session = session_named(ctx, name, err);
    if (session)
        LIST_ADD(ctx->arena, ids, session->id);
    return session != NULL;
}
