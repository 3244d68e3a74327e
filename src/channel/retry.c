#include "channel/retry.h"

#include "base/clock.h"

#include <string.h>
#include <sys/stat.h>

/* Longer than any run, so that only a run that was killed leaves one to expire. */
#define LEASE_MS (15 * SECOND_MS)
#define PATIENCE_MS (2 * HOUR_MS)

/* Eight attempts then span two hours, and an outage is never outlasted by more than 30 minutes. */
static const int64_t backoff_seconds[] = {30, 120, 480, 1200, 1800};

static const char *const state_names[] = {"open", "escalated", NULL};

static const struct field fields[] = {
    FIELD(struct retry, topic),          ENUM_FIELD(struct retry, state, state_names),
    FIELD(struct retry, failures),       FIELD(struct retry, failing_ms),
    FIELD(struct retry, problem),        FIELD(struct retry, tried_ms),
    FIELD(struct retry, due_ms),         FIELD(struct retry, barred_until_ms),
    FIELD(struct retry, settings_stamp), FIELD(struct retry, absent_ms),
    FIELD(struct retry, old_chat_id),    FIELD(struct retry, new_chat_id),
};
static const struct table retry_table = {"retries", SHAPE(struct retry, fields)};

struct retry retry_load(struct db *db, struct arena *arena, const char *topic)
{
    const struct retry *retry = table_find(db, arena, &retry_table, SQL("WHERE topic = ?", topic));
    return retry ? *retry : (struct retry){.topic = topic};
}

void retry_save(struct db *db, struct retry *retry)
{
    db_begin(db);
    table_save(db, &retry_table, retry);
}

bool retry_topic(const struct config *config, const struct retry *retry, struct topic *topic)
{
    const struct topic *configured = config_topic(config, retry->topic);
    *topic = configured ? *configured : (struct topic){.name = retry->topic, .type = TOPIC_INBOX};
    if (topic->chat_id && text_equal(topic->chat_id, retry->old_chat_id)) {
        topic->former_chat_id = topic->chat_id;
        topic->chat_id = retry->new_chat_id;
    }
    return configured || text_equal(retry->topic, INBOX_TOPIC);
}

void retry_follow_move(const struct context *ctx, const char *chat_id, const char *new_chat_id)
{
    db_begin(ctx->db);
    LIST_EACH (topic, ctx->config.topics) {
        struct retry retry = retry_load(ctx->db, ctx->arena, topic->name);
        if (!text_equal(topic->chat_id, chat_id) || text_equal(retry.old_chat_id, chat_id))
            continue;
        retry.old_chat_id = chat_id;
        retry.new_chat_id = new_chat_id;
        retry_save(ctx->db, &retry);
        explain(ctx, "%s: the chat is now %s", topic->name, new_chat_id);
    }
}

static bool has_only_the_inbox(const struct config *config)
{
    return !config->watch_all && config->peers.count == 0 && config->topics.count == 1 &&
           config->topics.items->type == TOPIC_INBOX;
}

/* The file may have been saved since this run read it. */
static bool config_was_blank(const struct context *ctx)
{
    struct config saved;
    struct error unreadable;
    size_t length;
    if (!has_only_the_inbox(&ctx->config))
        return false;
    const char *text = config_read(ctx->arena, ctx->config.path, &length, &unreadable);
    return !text || !strchr(text, '{') ||
           !config_parse(ctx->arena, ctx->config.path, text, length, &saved, &unreadable) ||
           !has_only_the_inbox(&saved);
}

bool retry_topic_is_absent(const struct context *ctx, const char *topic)
{
    if (text_equal(topic, LIFELINE))
        return config_was_blank(ctx);
    return !config_topic(&ctx->config, topic) && !text_equal(topic, INBOX_TOPIC);
}

/* What absent_ms should be. It starts again if the clock has gone back past it. */
static int64_t absent_since(const struct context *ctx, const struct retry *retry)
{
    if (!retry_topic_is_absent(ctx, retry->topic))
        return 0;
    return retry->absent_ms && retry->absent_ms <= ctx->now ? retry->absent_ms : ctx->now;
}

void retry_note_absences(const struct context *ctx)
{
    struct strings topics = outbox_topics(ctx->db, ctx->arena);
    strings_extend(
        ctx->arena, &topics,
        db_strings(ctx->db, ctx->arena, SQL("SELECT topic FROM retries WHERE absent_ms")));
    LIST_EACH (topic, topics) {
        struct retry retry = retry_load(ctx->db, ctx->arena, *topic);
        int64_t since = absent_since(ctx, &retry);
        if (since == retry.absent_ms)
            continue;
        retry.absent_ms = since;
        retry_save(ctx->db, &retry);
    }
}

static int64_t changed_ms(const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 ? timespec_ms(status.st_ctim) : 0;
}

int64_t retry_settings_stamp(const struct config *config, const char *topic)
{
    const struct topic *settings = config_topic(config, topic);
    return changed_ms(config->path) +
           (settings ? changed_ms(settings->url_file) + changed_ms(settings->token_file) : 0);
}

int64_t retry_next_try(const struct retry *retry, int64_t settings_stamp, int64_t now)
{
    if (retry->absent_ms)
        return retry->absent_ms + CONFIG_PATIENCE_MS;
    int64_t due = retry->due_ms > retry->barred_until_ms ? retry->due_ms : retry->barred_until_ms;
    if (retry->failures && settings_stamp != retry->settings_stamp)
        due = retry->barred_until_ms;
    /* After the clock has gone back, times from before mean nothing. */
    return retry->tried_ms > now + LEASE_MS ? 0 : due;
}

int64_t retry_next_try_for(const struct context *ctx, const char *topic)
{
    struct retry retry = retry_load(ctx->db, ctx->arena, topic);
    /* A run is needed to note that the absence has begun or ended. */
    if (absent_since(ctx, &retry) != retry.absent_ms)
        return ctx->now;
    return retry_next_try(&retry, retry_settings_stamp(&ctx->config, topic), ctx->now);
}

void retry_claim(struct retry *retry, int64_t settings_stamp, int64_t now)
{
    retry->tried_ms = now;
    retry->due_ms = now + LEASE_MS;
    retry->barred_until_ms = 0;
    retry->settings_stamp = settings_stamp;
}

void retry_reopen(struct retry *retry)
{
    retry->state = RETRY_OPEN;
    retry->failures = retry->failing_ms = retry->due_ms = 0;
}

static int64_t backoff_ms(int64_t failures)
{
    size_t step =
        (size_t)failures < COUNT_OF(backoff_seconds) ? (size_t)failures : COUNT_OF(backoff_seconds);
    return backoff_seconds[step - 1] * SECOND_MS;
}

/* Being asked to wait uses up no attempt, but it cannot go on for ever unreported. */
static void settle_failure(struct retry *retry, int64_t wait_ms, int64_t max_attempts, int64_t now)
{
    if (wait_ms)
        retry->barred_until_ms = now + wait_ms;
    else
        retry->failures++;
    if (retry->failures >= max_attempts ||
        (wait_ms && now + wait_ms - retry->failing_ms > PATIENCE_MS))
        retry->state = RETRY_ESCALATED;
    if (retry->state == RETRY_ESCALATED)
        retry->due_ms = now + HOUR_MS;
    else
        retry->due_ms = wait_ms ? now : now + backoff_ms(retry->failures);
}

void retry_settle(struct retry *retry, const struct send_outcome *outcome, int64_t max_attempts,
                  int64_t now)
{
    if (outcome->result == SEND_OK) {
        retry_reopen(retry);
        retry->problem = NULL;
        return;
    }
    retry->problem = outcome->problem;
    retry->failing_ms = retry->failing_ms ? retry->failing_ms : now;
    if (outcome->result == SEND_FAILED) {
        settle_failure(retry, outcome->wait_ms, max_attempts, now);
        return;
    }
    retry->failures++;
    retry->state = RETRY_ESCALATED;
    retry->due_ms = now + HOUR_MS;
}
