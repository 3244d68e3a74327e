#include "notify/attempt.h"

enum { NAME_MAX_BYTES = 60 };

struct parcel attempt_claim(const struct context *ctx, const struct topic *topic)
{
    db_begin(ctx->db);
    struct messages backlog = outbox_unsent(ctx->db, ctx->arena, topic->name);
    if (backlog.count == 0)
        return (struct parcel){0};
    size_t max_bytes = channel_of(topic->type)->max_bytes;
    /* A tenth is left for escapes. */
    struct parcel parcel =
        max_bytes ? parcel_pack(ctx->arena, backlog, max_bytes - max_bytes / 10, ctx->now)
                  : parcel_of_first(backlog);
    LIST_EACH (message, parcel.messages) {
        message->attempts++;
        table_save(ctx->db, &message_table, message);
    }
    struct lane lane = lane_load(ctx->db, ctx->arena, topic->name);
    lane_claim(&lane, lane_settings_stamp(&ctx->config, topic->name), ctx->now);
    lane_save(ctx->db, &lane);
    return parcel;
}

static void escalate(const struct context *ctx, const struct lane *lane)
{
    struct messages backlog = outbox_unsent(ctx->db, ctx->arena, lane->topic);
    LIST_EACH (message, backlog) {
        if (message->status == MESSAGE_ESCALATED)
            continue;
        message->status = MESSAGE_ESCALATED;
        message_record(ctx->db, ctx->now, message, EV_SEND_FAILED_ESCALATED,
                       KEYS(KEY("attempt", message->attempts), KEY("error", lane->problem)));
    }
}

void attempt_forgo(const struct context *ctx, const char *topic)
{
    struct lane lane = lane_load(ctx->db, ctx->arena, topic);
    escalate(ctx, &lane);
}

void attempt_fall_back(const struct context *ctx, const char *topic, const char *problem)
{
    struct arena *arena = ctx->arena;
    struct messages backlog = outbox_unsent(ctx->db, arena, topic);
    LIST_EACH (message, backlog) {
        message->status = MESSAGE_QUEUED;
        message_record(ctx->db, ctx->now, message, EV_SEND_FAILED,
                       KEYS(KEY("attempt", message->attempts), KEY("error", problem),
                            KEY("fallback", LIFELINE)));
        message->topic = LIFELINE;
        message->text =
            text_format(arena, "%s\nThis was meant for topic %s (%s).", message->text,
                        text_clip(arena, text_one_line(arena, topic), NAME_MAX_BYTES), problem);
        table_save(ctx->db, &message_table, message);
    }
}

static void record_sent(const struct context *ctx, const struct parcel *parcel)
{
    LIST_EACH (message, parcel->messages)
        message_sent(ctx->db, ctx->now, message, parcel->messages.count);
}

/* The service's wait holds for every topic in the same chat. */
static void bar_neighbours(const struct context *ctx, const struct topic *topic, int64_t until_ms)
{
    LIST_EACH (configured, ctx->config.topics) {
        struct lane lane = lane_load(ctx->db, ctx->arena, configured->name);
        struct topic other;
        if (!lane_topic(&ctx->config, &lane, &other) || !channel_shared(topic, &other))
            continue;
        lane.barred_until_ms = until_ms;
        lane.tried_ms = ctx->now;
        lane_save(ctx->db, &lane);
    }
}

/* A chat migrates only once, so a second move is an error and not a way to loop. */
static bool follow_move(const struct context *ctx, const struct topic *topic, struct lane *lane,
                        const struct send_outcome *outcome)
{
    if (outcome->result != SEND_CHAT_MOVED || text_equal(topic->chat_id, lane->new_chat_id))
        return false;
    lane->old_chat_id = topic->chat_id;
    lane->new_chat_id = outcome->new_chat_id;
    explain(ctx, "%s: the chat is now %s", topic->name, lane->new_chat_id);
    return true;
}

void attempt_record(const struct context *ctx, const struct topic *topic,
                    const struct parcel *parcel, struct send_outcome outcome)
{
    db_begin(ctx->db);
    struct lane lane = lane_load(ctx->db, ctx->arena, topic->name);
    explain(ctx, "%s: %s", topic->name, text_or(outcome.problem, "sent"));
    bool falls_back = outcome.result == SEND_NO_THREAD && !text_equal(topic->name, LIFELINE);
    bool redirected = falls_back || follow_move(ctx, topic, &lane, &outcome);
    if (redirected)
        lane_reopen(&lane);
    else
        lane_settle(&lane, &outcome, ctx->config.reap_notify.max_send_attempts, ctx->now);
    lane_save(ctx->db, &lane);

    if (falls_back)
        attempt_fall_back(ctx, topic->name, outcome.problem);
    else if (outcome.result == SEND_OK)
        record_sent(ctx, parcel);
    else if (lane.state != LANE_OPEN)
        escalate(ctx, &lane);
    else
        message_record(
            ctx->db, ctx->now, parcel->messages.items, EV_SEND_FAILED,
            KEYS(KEY("attempt", parcel->messages.items->attempts), KEY("error", outcome.problem)));
    if (lane.barred_until_ms)
        bar_neighbours(ctx, topic, lane.barred_until_ms);
}
