#include "notify/lane.h"

#include "base/clock.h"

#include <sys/stat.h>

/* Longer than any run, so that only a run that was killed leaves one to expire. */
#define LEASE_MS (15 * SECOND_MS)
#define PATIENCE_MS (2 * HOUR_MS)

/* Eight attempts then span two hours, and an outage is never outlasted by more than 30 minutes. */
static const int64_t backoff_seconds[] = {30, 120, 480, 1200, 1800};

static const char *const state_names[] = {"open", "escalated", "refused", "gone", NULL};

static const struct field fields[] = {
    FIELD(struct lane, topic),          ENUM_FIELD(struct lane, state, state_names),
    FIELD(struct lane, failures),       FIELD(struct lane, failing_ms),
    FIELD(struct lane, problem),        FIELD(struct lane, tried_ms),
    FIELD(struct lane, due_ms),         FIELD(struct lane, barred_until_ms),
    FIELD(struct lane, settings_stamp), FIELD(struct lane, old_chat_id),
    FIELD(struct lane, new_chat_id),
};
static const struct table lane_table = {"lanes", SHAPE(struct lane, fields)};

struct lane lane_load(struct db *db, struct arena *arena, const char *topic)
{
    const struct lane *lane = table_find(db, arena, &lane_table, SQL("WHERE topic = ?", topic));
    return lane ? *lane : (struct lane){.topic = topic};
}

void lane_save(struct db *db, struct lane *lane)
{
    db_begin(db);
    table_save(db, &lane_table, lane);
}

bool lane_topic(const struct config *config, const struct lane *lane, struct topic *topic)
{
    const struct topic *configured = config_topic(config, lane->topic);
    *topic = configured ? *configured : (struct topic){.name = lane->topic, .type = TOPIC_INBOX};
    if (topic->chat_id && text_equal(topic->chat_id, lane->old_chat_id))
        topic->chat_id = lane->new_chat_id;
    return configured || text_equal(lane->topic, INBOX_TOPIC);
}

static int64_t changed_ms(const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 ? timespec_ms(status.st_ctim) : 0;
}

int64_t lane_settings_stamp(const struct config *config, const char *topic)
{
    const struct topic *settings = config_topic(config, topic);
    return changed_ms(config->path) +
           (settings ? changed_ms(settings->url_file) + changed_ms(settings->token_file) : 0);
}

int64_t lane_next_try(const struct lane *lane, int64_t settings_stamp, bool has_new, int64_t now)
{
    int64_t due = lane->due_ms > lane->barred_until_ms ? lane->due_ms : lane->barred_until_ms;
    if (lane->failures && settings_stamp != lane->settings_stamp)
        due = lane->barred_until_ms;
    else if (lane->state == LANE_GONE || (lane->state == LANE_REFUSED && !has_new))
        return LANE_NEVER;
    /* After the clock has gone back, times from before mean nothing. */
    return lane->tried_ms > now + LEASE_MS ? 0 : due;
}

int64_t lane_next_try_for(const struct context *ctx, const char *topic)
{
    struct lane lane = lane_load(ctx->db, ctx->arena, topic);
    bool has_new = db_int(
        ctx->db,
        SQL("SELECT 1 FROM messages WHERE sent_ms = 0 AND topic = ? AND status = 'queued'", topic));
    return lane_next_try(&lane, lane_settings_stamp(&ctx->config, topic), has_new, ctx->now);
}

void lane_claim(struct lane *lane, int64_t settings_stamp, int64_t now)
{
    /* If this attempt is cut short, the lease must bring another. */
    if (lane->state != LANE_OPEN)
        lane->state = LANE_ESCALATED;
    lane->tried_ms = now;
    lane->due_ms = now + LEASE_MS;
    lane->barred_until_ms = 0;
    lane->settings_stamp = settings_stamp;
}

void lane_reopen(struct lane *lane)
{
    lane->state = LANE_OPEN;
    lane->failures = lane->failing_ms = lane->due_ms = 0;
}

static int64_t backoff_ms(int64_t failures)
{
    size_t step =
        (size_t)failures < COUNT_OF(backoff_seconds) ? (size_t)failures : COUNT_OF(backoff_seconds);
    return backoff_seconds[step - 1] * SECOND_MS;
}

/* Being asked to wait uses up no attempt, but it cannot go on for ever unreported. */
static void settle_failure(struct lane *lane, int64_t wait_ms, int64_t max_attempts, int64_t now)
{
    if (wait_ms)
        lane->barred_until_ms = now + wait_ms;
    else
        lane->failures++;
    if (lane->failures >= max_attempts ||
        (wait_ms && now + wait_ms - lane->failing_ms > PATIENCE_MS))
        lane->state = LANE_ESCALATED;
    if (lane->state == LANE_ESCALATED)
        lane->due_ms = now + HOUR_MS;
    else
        lane->due_ms = wait_ms ? now : now + backoff_ms(lane->failures);
}

void lane_settle(struct lane *lane, const struct send_outcome *outcome, int64_t max_attempts,
                 int64_t now)
{
    if (outcome->result == SEND_OK) {
        lane_reopen(lane);
        lane->problem = NULL;
        return;
    }
    lane->problem = outcome->problem;
    lane->failing_ms = lane->failing_ms ? lane->failing_ms : now;
    if (outcome->result == SEND_FAILED) {
        settle_failure(lane, outcome->wait_ms, max_attempts, now);
        return;
    }
    lane->failures++;
    lane->state = outcome->result == SEND_GONE ? LANE_GONE : LANE_REFUSED;
    lane->due_ms = now + HOUR_MS;
}
