#include "cli/lever.h"

#include "base/clock.h"
#include "queue/words.h"
#include "reap/kill.h"
#include "watch/watch.h"

#define SWEEP_TIME_MS (10 * SECOND_MS)

bool lever_refresh(struct context *ctx, struct lock *lock, struct error *err)
{
    if (!context_require_lock(ctx, "sweep", lock, err) || !clock_now(&ctx->now, err))
        return false;
    ctx->deadline = deadline_in(SWEEP_TIME_MS);
    return kills_settle(ctx, err) && watch_sweep(ctx, err);
}

bool lever_sessions(const struct context *ctx, const char *name, struct strings *ids,
                    struct error *err)
{
    *ids = sessions_of_peer(ctx->db, ctx->arena, name);
    if (ids->count > 0 || config_peer(&ctx->config, name))
        return true;
    const struct session *session = session_named(ctx->db, ctx->arena, name, err);
    if (session)
        LIST_ADD(ctx->arena, ids, session->id);
    return session != NULL;
}

void say_entry(const struct context *ctx, const struct entry *entry)
{
    struct arena *arena = ctx->arena;
    struct control control = control_load(ctx->db, arena);
    say("%s %s (%s): %s", entry_label(arena, entry->id), entry->personality,
        session_short_id(arena, entry->session_id),
        entry_words(arena, entry, &ctx->config, &control, ctx->now));
}
