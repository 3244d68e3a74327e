#include "chat/waiter.h"

#include "channel/retry.h"
#include "chat/follow_up.h"
#include "chat/source.h"
#include "chat/waiting.h"

#include <unistd.h>

/* Short enough to end before the run is replaced, as only an answer shows that polls work. */
#define HOLD_MS (20 * SECOND_MS)
#define SHORTEST_ROUND_MS (SECOND_MS / 10)
#define LOOK_EVERY_MS (SECOND_MS / 5)
#define BUSY_LOOK_EVERY_MS (SECOND_MS / 10)
/* For the claim, or the receipts, during which no other source is served. */
#define ASIDE_MS (4 * SECOND_MS)

/* A source, and the pace of its polls. */
struct vigil {
    struct source source;
    struct backoff backoff;
    int64_t began; /* its last fetch, as a deadline */
};

struct waiter {
    struct context *ctx;
    struct {
        struct vigil **items;
        size_t count;
    } vigils;
    struct follow_up follow_up;
    int bell;
    int64_t settings_stamp, data_version;
    bool is_stale; /* the config or the state has changed since the last review */
    bool is_needed;
};

/* What a poll that is cut off may have fetched is not confirmed, and so comes again. */
static void drop_vigils(struct waiter *waiter)
{
    LIST_EACH (vigil, waiter->vigils)
        http_line_cut((*vigil)->source.fetch.line);
    LIST_EACH (vigil, waiter->vigils) {
        struct source *source = &(*vigil)->source;
        background_await(&source->background);
        http_line_close(source->fetch.line);
        arena_free(&source->arena);
    }
    waiter->vigils.count = 0;
}

static int64_t settings_stamp(const struct config *config)
{
    int64_t stamp = 0;
    LIST_EACH (topic, config->topics)
        stamp += retry_settings_stamp(config, topic->name);
    return stamp;
}

/* The stamp is taken first, so that a change during the reading is seen at the next look. */
static bool follow_config(struct waiter *waiter, struct error *err)
{
    struct context *ctx = waiter->ctx;
    int64_t stamp = settings_stamp(&ctx->config);
    if (stamp == waiter->settings_stamp)
        return true;
    waiter->settings_stamp = stamp;
    waiter->is_stale = true;
    drop_vigils(waiter);
    return config_load(ctx->arena, ctx->config.path, &ctx->config, err);
}

static bool has_vigil(const struct waiter *waiter, const struct source *source)
{
    LIST_EACH (vigil, waiter->vigils) {
        if (text_equal((*vigil)->source.listener.source, source->listener.source))
            return true;
    }
    return false;
}

static bool review(struct waiter *waiter, struct error *err)
{
    const struct context *ctx = waiter->ctx;
    struct sources sources = sources_find(ctx);
    LIST_EACH (source, sources) {
        if (has_vigil(waiter, source))
            continue;
        struct vigil *vigil = NEW(ctx->arena, struct vigil);
        vigil->source = *source;
        vigil->source.fetch.line = http_line_open();
        LIST_ADD(ctx->arena, &waiter->vigils, vigil);
    }
    waiter->is_needed = sources.count > 0 && owner_is_awaited(ctx);
    return db_commit(ctx->db, err);
}

/* To wait would break off the poll of the bot's other reader, so that gets a tick's short polls. */
static bool may_hold(const struct source *source)
{
    return source->listener.trouble != LISTEN_RIVAL && source->listener.trouble != LISTEN_CLAIMED;
}

static void start_poll(const struct waiter *waiter, struct vigil *vigil)
{
    struct source *source = &vigil->source;
    if (source->background.is_running || deadline_left(vigil->backoff.until) ||
        !source_is_due(waiter->ctx, source))
        return;
    vigil->began = deadline_in(0);
    source_fetch(waiter->ctx, source, may_hold(source) ? HOLD_MS : 0, POLL_TIMEOUT_MS,
                 waiter->bell);
}

/* A service that fails, or answers at once with nothing new, is asked less and less often. */
static bool take_poll(const struct context *ctx, struct vigil *vigil, struct error *err)
{
    struct source *source = &vigil->source;
    const char *cursor = source->listener.cursor;
    bool was_held = deadline_in(0) - vigil->began >= HOLD_MS / 2;
    source_apply_claim(ctx, source, deadline_in(ASIDE_MS));
    source_store(ctx, source);
    bool has_moved_on = !text_equal(cursor, source->listener.cursor);
    if (!may_hold(source))
        vigil->backoff = (struct backoff){.until = vigil->began + HOLD_MS};
    else if (has_moved_on || was_held)
        vigil->backoff = (struct backoff){.until = vigil->began + SHORTEST_ROUND_MS};
    else if (source->fetched.stays_open)
        vigil->backoff.until = vigil->began + SHORTEST_ROUND_MS;
    else
        backoff_lengthen(&vigil->backoff, vigil->began);
    return db_commit(ctx->db, err);
}

static bool look(struct waiter *waiter, struct error *err)
{
    struct context *ctx = waiter->ctx;
    if (!clock_now(&ctx->now, err) || !follow_config(waiter, err))
        return false;
    LIST_EACH (vigil, waiter->vigils) {
        if (!background_collect(&(*vigil)->source.background))
            continue;
        waiter->is_stale = true;
        if (!take_poll(ctx, *vigil, err))
            return false;
    }
    int64_t data_version = db_int(ctx->db, SQL("PRAGMA data_version"));
    waiter->is_stale |= data_version != waiter->data_version;
    waiter->data_version = data_version;
    if (waiter->is_stale || follow_up_is_busy(&waiter->follow_up))
        follow_up_advance(ctx, &waiter->follow_up);
    if (waiter->is_stale && !review(waiter, err))
        return false;
    waiter->is_stale = false;
    LIST_EACH (vigil, waiter->vigils) {
        if (waiter->is_needed)
            start_poll(waiter, *vigil);
    }
    LIST_EACH (vigil, waiter->vigils)
        source_give_receipts(ctx, &(*vigil)->source, deadline_in(ASIDE_MS));
    return db_ok(ctx->db, err);
}

/* The lock's file goes only with the state folder. */
static bool must_make_way(const struct context *ctx)
{
    struct arena mark = *ctx->arena;
    bool must = listen_is_wanted(ctx) || !file_exists(context_path(ctx, "locks/" LISTEN_LOCK));
    arena_rewind(ctx->arena, mark);
    return must;
}

bool waiter_run(struct context *ctx, struct lock *listen, int64_t deadline,
                bool (*has_news)(const struct context *), struct error *err)
{
    struct waiter waiter = {.ctx = ctx, .bell = bell_open(), .is_stale = true};
    bool ok = waiter.bell >= 0 || fail_errno(err, "cannot wait");
    waiter.follow_up = follow_up_begin(ctx, has_news, waiter.bell);
    while (ok && (ok = look(&waiter, err)) && waiter.is_needed && deadline_left(deadline) &&
           !must_make_way(ctx))
        bell_await(waiter.bell,
                   follow_up_is_busy(&waiter.follow_up) ? BUSY_LOOK_EVERY_MS : LOOK_EVERY_MS);
    drop_vigils(&waiter);
    lock_release(listen);
    db_rollback(ctx->db);
    ok = follow_up_finish(ctx, &waiter.follow_up, ok ? err : &(struct error){0}) && ok;
    close(waiter.bell);
    return ok;
}
