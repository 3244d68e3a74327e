#include "chat/listen.h"

#include "channel/verb.h"
#include "chat/source.h"

#define HASTY_POLL_TIMEOUT_MS (5 * SECOND_MS)
/* Beyond the poll's time, so that a slow one does not keep its own orders out for ever. */
#define CLAIM_MS (4 * SECOND_MS)
#define SHORTEST_REQUEST_MS SECOND_MS

#define PAIRING_HOLD_MS (10 * SECOND_MS)

/* Leaves in `sources` those that have updates waiting behind these. */
static bool poll_round(const struct context *ctx, struct sources *sources, int64_t deadline,
                       struct error *err)
{
    LIST_EACH (source, *sources)
        source_fetch(ctx, source, 0, deadline_left(deadline), -1);
    LIST_EACH (source, *sources) {
        background_await(&source->background);
        source_apply_claim(ctx, source, deadline + CLAIM_MS);
    }
    LIST_EACH (source, *sources)
        source_store(ctx, source);
    bool ok = db_commit(ctx->db, err);
    size_t kept = 0;
    LIST_EACH (source, *sources) {
        if (ok)
            source_give_receipts(ctx, source, deadline);
        arena_free(&source->arena);
        if (source->fetched.batch.more)
            sources->items[kept++] = *source;
    }
    sources->count = kept;
    return ok;
}

bool listen_all(struct context *ctx, bool sending_follows, struct error *err)
{
    struct lock lock = {0};
    int64_t deadline = deadline_in(sending_follows ? HASTY_POLL_TIMEOUT_MS : POLL_TIMEOUT_MS);
    if (ctx->dry_run || !listening_has_work(ctx))
        return true;
    if (!lock_take(&lock, context_path(ctx, "locks/" LISTEN_LOCK), 0, err))
        return false;
    struct sources all = lock.held ? sources_find(ctx) : (struct sources){0}, due = {0};
    LIST_EACH (source, all) {
        if (source_is_due(ctx, source))
            LIST_ADD(ctx->arena, &due, *source);
    }
    bool ok = db_commit(ctx->db, err);
    while (ok && due.count && deadline_left(deadline) >= SHORTEST_REQUEST_MS)
        ok = poll_round(ctx, &due, deadline, err);
    lock_release(&lock);
    return ok;
}

/* Takes the first message with the code out of the batch. */
static bool take_code(struct arena *arena, struct batch *batch, const char *code,
                      struct incoming *start)
{
    for (size_t i = 0; i < batch->count; i++) {
        struct incoming *typed = &batch->items[i];
        struct slash slash = slash_read(arena, typed->kind == INCOMING_TEXT ? typed->text : "");
        if (text_equal(slash.name, "start") && text_equal(slash.rest, code)) {
            *start = *typed;
            for (batch->count--; i < batch->count; i++)
                batch->items[i] = batch->items[i + 1];
            return true;
        }
    }
    return false;
}

bool listen_for_code(struct context *ctx, const struct topic *topic, const char *code,
                     int64_t wait_ms, struct incoming *start, struct error *err)
{
    struct sources sources = sources_find(ctx);
    struct source *source = source_for(ctx, &sources, topic);
    source->fetch = (struct fetch){.topic = *topic,
                                   .hold_ms = PAIRING_HOLD_MS,
                                   .timeout_ms = PAIRING_HOLD_MS + POLL_TIMEOUT_MS};
    source->probes = true;
    source->claim = CLAIM_OURS;
    for (int64_t deadline = deadline_in(wait_ms); db_commit(ctx->db, err);) {
        source->fetch.cursor = source->listener.cursor;
        source->fetched = source->channel->fetch(ctx->arena, &source->fetch);
        bool found = take_code(ctx->arena, &source->fetched.batch, code, start);
        if (!clock_now(&ctx->now, err))
            return false;
        /* What was typed before the code is for whichever machine had the bot then. */
        if (source->fetched.batch.count && claim_look(ctx, topic) == CLAIM_THEIRS)
            source_keep_own_taps(ctx, source);
        if (found && !claim_seize(ctx, topic, err))
            return false;
        source_store(ctx, source);
        if (found)
            return db_commit(ctx->db, err);
        if (source->fetched.conflict)
            return fail(err, EX_UNAVAILABLE, "%s; %s", source_trouble_words(ctx->arena, source),
                        listen_cure(source->listener.trouble));
        if (source->fetched.outcome.result != SEND_OK)
            return fail(err, EX_UNAVAILABLE, "Telegram: %s", source->fetched.outcome.problem);
        if (deadline_left(deadline) <= 0)
            return db_commit(ctx->db, err) &&
                   fail(err, EX_TEMPFAIL, "nobody used the link in time, and it no longer works");
    }
    return false;
}
