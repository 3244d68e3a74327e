#include "notify/flush.h"

#include "base/clock.h"
#include "channel/channel.h"
#include "channel/retry.h"
#include "host/gauge.h"
#include "incident/control.h"
#include "notify/compose.h"
#include "notify/feedback.h"
#include "notify/no_room.h"
#include "notify/notify.h"
#include "notify/send.h"
#include "store/fault.h"
#include "words/disk.h"

#define KEEP_MS (30 * DAY_MS)
#define NO_ROOM_TIMEOUT_MS (8 * SECOND_MS)

/* The first digest is the next one by the clock, unless that time has only just passed. */
static void queue_digest(const struct context *ctx, struct note (*digest)(const struct context *))
{
    struct context unquoted = context_unquoted(ctx);
    struct notifier notifier = notifier_load(ctx->db, ctx->arena);
    if (notifier.digest_ms ||
        daily_time_has_come(ctx->config.digest_at, ctx->now - HOUR_MS, ctx->now))
        compose_note(ctx, (struct message){.topic = LIFELINE, .kind = MESSAGE_DIGEST},
                     digest(&unquoted), digest(ctx));
    notifier.digest_ms = ctx->now;
    notifier_save(ctx->db, &notifier);
}

static void tidy(const struct context *ctx)
{
    db_run(ctx->db, SQL("DELETE FROM messages WHERE sent_ms BETWEEN 1 AND ?", ctx->now - KEEP_MS));
    db_run(ctx->db, SQL("DELETE FROM threads WHERE told_ms < ? AND cause NOT IN (SELECT 'fault ' "
                        "|| subject FROM faults)",
                        ctx->now - KEEP_MS));
    feedback_tidy(ctx, ctx->now - KEEP_MS);
    if (!ctx->config.heartbeat_url && !ctx->config.heartbeat_url_file)
        fault_clear(ctx->db, ctx->now, FAULT(FAULT_HEARTBEAT));
}

bool notify_flush(struct context *ctx, struct note (*digest)(const struct context *),
                  struct error *err)
{
    db_begin(ctx->db);
    feedback_review(ctx);
    if (is_quiet_hour(&ctx->config.reap_notify, ctx->now))
        explain(ctx, "quiet hours: every message waits");
    else
        compose_messages(ctx);
    if (notify_digest_is_due(ctx))
        queue_digest(ctx, digest);
    tidy(ctx);
    return db_commit(ctx->db, err) && (ctx->dry_run || send_due(ctx, err));
}

void notify_no_room(const struct context *ctx)
{
    struct arena *arena = ctx->arena;
    struct note note = note_of_no_room(arena, ctx->state_dir);
    struct delivery delivery = {
        .topic = *config_topic(&ctx->config, LIFELINE),
        .payload = {.text = layout_note(arena, note, host_name(arena)).text,
                    .loud = !ctx->db || !muted_until_ms(ctx)},
        .state_dir = ctx->state_dir,
        .now = ctx->now,
        .timeout_ms = NO_ROOM_TIMEOUT_MS,
    };
    /* The inbox is on that very disk. */
    LIST_EACH (topic, ctx->config.topics) {
        if (delivery.topic.type == TOPIC_INBOX)
            delivery.topic = *topic;
    }
    if (!is_quiet_hour(&ctx->config.reap_notify, ctx->now) &&
        channel_send(arena, delivery).result == SEND_OK)
        no_room_mark_told(ctx);
}
