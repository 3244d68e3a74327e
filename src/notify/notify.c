#include "notify/notify.h"

#include "base/clock.h"
#include "channel/payload.h"
#include "channel/retry.h"
#include "incident/control.h"
#include "notify/attention.h"
#include "notify/compose.h"
#include "notify/feedback.h"
#include "notify/finishes.h"
#include "notify/news.h"
#include "session/machine.h"
#include "store/events.h"
#include "store/fault.h"

/* A little over the slowest cadence that rouse supports. */
#define LATELY_MS (6 * MINUTE_MS)

bool notify_digest_is_due(const struct context *ctx)
{
    return !is_quiet_hour(&ctx->config.reap_notify, ctx->now) &&
           daily_time_has_come(ctx->config.digest_at, notifier_load(ctx->db, ctx->arena).digest_ms,
                               ctx->now);
}

/* At most once a minute, and only if both programs have run lately, and since the last ping. */
static bool heartbeat_is_due(int64_t pinged_ms, int64_t swept_ms, int64_t ticked_ms, int64_t now)
{
    int64_t both_ran_ms = swept_ms < ticked_ms ? swept_ms : ticked_ms;
    bool clock_went_back = pinged_ms > now;
    bool both_ran_lately = both_ran_ms > 0 && both_ran_ms <= now && now - both_ran_ms <= LATELY_MS;
    bool is_time_again = now - pinged_ms >= MINUTE_MS && both_ran_ms > pinged_ms;
    return both_ran_lately && (clock_went_back || is_time_again);
}

bool notify_heartbeat_is_due(const struct context *ctx)
{
    return (ctx->config.heartbeat_url || ctx->config.heartbeat_url_file) &&
           heartbeat_is_due(notifier_load(ctx->db, ctx->arena).pinged_ms,
                            machine_load(ctx->db, ctx->arena).swept_ms, control_load(ctx).ticked_ms,
                            ctx->now);
}

static bool has_something_to_send(const struct context *ctx)
{
    struct strings topics = outbox_topics(ctx->db, ctx->arena);
    LIST_EACH (topic, topics) {
        if (retry_next_try_for(ctx, *topic) <= ctx->now)
            return true;
    }
    struct news_list all = news_find(ctx);
    LIST_EACH (news, all) {
        if (news->due || news->urgency == NEWS_UNSPOKEN)
            return true;
    }
    struct finish_news_list finished = finish_news_find(ctx);
    LIST_EACH (news, finished) {
        if (news->due || news->moot)
            return true;
    }
    return own_news_find(ctx).count > 0;
}

bool notify_has_work(const struct context *ctx)
{
    return notify_heartbeat_is_due(ctx) || notify_digest_is_due(ctx) || attention_is_stale(ctx) ||
           feedback_has_work(ctx) ||
           (!is_quiet_hour(&ctx->config.reap_notify, ctx->now) && has_something_to_send(ctx));
}

void notify_retry(const struct context *ctx)
{
    db_begin(ctx->db);
    struct strings topics = outbox_topics(ctx->db, ctx->arena);
    LIST_EACH (topic, topics) {
        struct retry retry = retry_load(ctx->db, ctx->arena, *topic);
        retry_reopen(&retry);
        retry_save(ctx->db, &retry);
    }
}

/* No other program can run now, so the message is written and delivered in one transaction. */
bool notify_broken_config(const struct context *ctx, const char *problem, struct error *err)
{
    if (!fault_raise(ctx->db, ctx->now, FAULT(FAULT_CONFIG), problem))
        return db_commit(ctx->db, err);
    struct note note = note_of_broken_config(ctx->arena, problem);
    const char *covers = text_format(ctx->arena, "[%lld]", (long long)event_last_seq(ctx->db));
    compose_note(ctx, (struct message){.topic = INBOX_TOPIC, .loud = true, .covers = covers}, note,
                 note);
    struct messages backlog = outbox_unsent(ctx->db, ctx->arena, INBOX_TOPIC);
    LIST_EACH (message, backlog) {
        struct payload payload = payload_of_first((struct messages){message, 1});
        if (!inbox_append(ctx->arena, ctx->state_dir,
                          payload_json(ctx->arena, &payload, INBOX_TOPIC, ctx->now), err))
            break;
        message->attempts++;
        message_sent(ctx->db, ctx->now, message, 1);
    }
    return db_commit(ctx->db, err);
}

bool prompt_was_told(const struct context *ctx, const char *session_id, const char *prompt_id)
{
    return db_int(ctx->db, SQL("SELECT 1 FROM messages, json_each(placing, '$.prompts') WHERE "
                               "sent_ms AND topic != ? AND value = ?",
                               INBOX_TOPIC, prompt_key(ctx->arena, session_id, prompt_id)));
}

/* The wall clock's reading as minutes since 1970, which repeat or jump with daylight saving. */
static int64_t wall_minutes(int64_t ms)
{
    struct tm local = {0};
    tzset();
    localtime_r(&(time_t){ms / SECOND_MS}, &local);
    return (ms + local.tm_gmtoff * SECOND_MS) / MINUTE_MS;
}

#define DAY_MINUTES (DAY_MS / MINUTE_MS)

bool is_quiet_hour(const struct reap_notify_config *config, int64_t now)
{
    if (!config->quiet_from.set)
        return false;
    int64_t from = config->quiet_from.minute, until = config->quiet_until.minute;
    int64_t minute = wall_minutes(now) % DAY_MINUTES;
    return from <= until ? minute >= from && minute < until : minute >= from || minute < until;
}

bool daily_time_has_come(struct time_of_day time, int64_t last_ms, int64_t now)
{
    int64_t last_day = (wall_minutes(last_ms) - time.minute) / DAY_MINUTES;
    int64_t today = (wall_minutes(now) - time.minute) / DAY_MINUTES;
    return time.set && (today > last_day || last_ms > now + DAY_MS);
}
