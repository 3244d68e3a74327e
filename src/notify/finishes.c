#include "notify/finishes.h"

#include "base/clock.h"
#include "notify/hush.h"
#include "notify/news.h"

/* While other sessions are at work, a finish waits this long for another to join it, */
#define GATHER_MS MINUTE_MS
/* and this long in all. */
#define GATHER_MAX_MS (5 * MINUTE_MS)

#define AGAIN_WAIT_MS (10 * MINUTE_MS)

static bool others_may_finish(const struct context *ctx)
{
    return db_int(ctx->db, SQL("SELECT 1 FROM sessions WHERE alive AND state = 'working' AND "
                               "personality NOT NULL UNION ALL SELECT 1 FROM entries WHERE "
                               "finished_ms = 0 AND due_ms <= ? LIMIT 1",
                               ctx->now));
}

/* A time ahead of `now` is from before the clock went back, and is not waited for. */
static bool is_within(int64_t span_ms, int64_t since_ms, int64_t now)
{
    return since_ms <= now && now - since_ms < span_ms;
}

static bool is_gathering(const struct finish_news *news, struct finish_news_list all, int64_t now)
{
    bool lately = false;
    LIST_EACH (other, all)
        lately |= text_equal(other->topic, news->topic) &&
                  is_within(GATHER_MS, other->finish.noted_ms, now);
    return lately && is_within(GATHER_MAX_MS, news->finish.noted_ms, now);
}

static bool waits_its_turn(const struct finish *finish, int64_t now)
{
    return finish->times && !finish_needs_owner(finish) &&
           is_within(doubling_wait_ms(AGAIN_WAIT_MS, finish->times), finish->told_ms, now);
}

/* The end of a short turn is left to them for as long as a prompt is. */
static bool owner_may_be_chatting(const struct context *ctx, const struct finish *finish)
{
    return finish_needs_owner(finish) && work_is_slight(&finish->work, &ctx->config) &&
           is_within(ctx->config.notices.prompt_wait_ms, finish->noted_ms, ctx->now);
}

struct finish_news_list finish_news_find(const struct context *ctx)
{
    struct finishes finishes = {0};
    struct finish_news_list list = {0};
    struct hush hush = {.ctx = ctx};
    TABLE_LIST(ctx->db, ctx->arena, &finish_table, SQL("WHERE untold ORDER BY noted_ms, seq"),
               &finishes);
    LIST_EACH (finish, finishes) {
        const struct session *session = session_load(ctx->db, ctx->arena, finish->session_id);
        /* Its topic is unknown while the config leaves it out. */
        if (!session || (!session->personality && ctx->now - finish->noted_ms < DAY_MS))
            continue;
        bool only_asks = finish->hushed_ms || (finish_needs_owner(finish) &&
                                               work_is_slight(&finish->work, &ctx->config));
        bool moot = !session->personality || !ctx->config.notices.enabled ||
                    finish_was_seen(finish, session) ||
                    (only_asks && !finish_awaits_owner(finish, session));
        if (!moot && owner_may_be_chatting(ctx, finish))
            continue;
        if (!moot && finish->hushed_ms && !hush_is_over(&hush, finish->hushed_ms))
            continue;
        LIST_ADD(
            ctx->arena, &list,
            (struct finish_news){
                .finish = *finish,
                .session = session,
                .topic = moot ? NULL : config_topic_of_peer(&ctx->config, session->personality),
                .moot = moot});
    }
    bool gathers = list.count > 0 && others_may_finish(ctx);
    LIST_EACH (news, list)
        news->due = !news->moot && !waits_its_turn(&news->finish, ctx->now) &&
                    !(gathers && is_gathering(news, list, ctx->now));
    return list;
}

void finish_news_record(const struct context *ctx, struct finish_news *news,
                        const struct message *message)
{
    news->finish.untold = message && finish_needs_owner(&news->finish) && !message->loud;
    news->finish.hushed_ms = hushed_since(news->finish.hushed_ms, news->finish.untold, ctx->now);
    if (message) {
        news->finish.told_ms = ctx->now;
        news->finish.times++;
    }
    table_save(ctx->db, &finish_table, &news->finish);
}
