#include "base/clock.h"
#include "incident/control.h"
#include "lever/parts.h"
#include "store/events.h"

#define USUAL_MUTE_MS (2 * HOUR_MS)
#define LONGEST_MUTE_MS (7 * DAY_MS)

/* Not every service lets a message be silent. */
static void name_exceptions(const struct context *ctx, const struct order *order)
{
    LIST_EACH (topic, ctx->config.topics) {
        if (topic->type == TOPIC_SLACK)
            order_reply(order, "Slack has no silent messages, so mute topic %s in Slack itself.",
                        topic->name);
        if (topic->type == TOPIC_COMMAND)
            order_reply(order, "Topic %s is silent only if its command heeds ROUSE_LOUD=0.",
                        topic->name);
    }
}

static bool unmute(const struct context *ctx, const struct order *order, struct error *err)
{
    db_begin(ctx->db);
    bool was_muted = muted_until_ms(ctx) != 0;
    db_run(ctx->db, SQL("UPDATE control SET muted_until_ms = 0"));
    if (was_muted)
        event_write(ctx->db, ctx->now, EV_UNMUTED, KEYS(KEY("by", context_by(ctx))));
    if (!db_commit(ctx->db, err))
        return false;
    order_reply(order, "%s", was_muted ? "Messages make a sound again." : "rouse was not muted.");
    return true;
}

bool lever_mute(struct context *ctx, const struct order *order, struct error *err)
{
    if (text_equal(order->target, "off"))
        return unmute(ctx, order, err);
    int64_t span_ms =
        order->target ? clock_parse_span(order->target, LONGEST_MUTE_MS) : USUAL_MUTE_MS;
    if (!span_ms)
        return fail(err, EX_USAGE,
                    "mute wants \"off\", or a span such as 45m or 2h, up to 7d; not \"%s\"",
                    order->target);
    int64_t until_ms = ctx->now + span_ms;
    db_begin(ctx->db);
    db_run(ctx->db, SQL("UPDATE control SET muted_until_ms = ?", until_ms));
    event_write(ctx->db, ctx->now, EV_MUTED,
                KEYS(KEY("until", until_ms), KEY("by", context_by(ctx))));
    if (!db_commit(ctx->db, err))
        return false;
    order_reply(order,
                "Muted until %s. Messages still come, with no sound, and rouse works as usual.",
                clock_format_local(ctx->arena, until_ms, ctx->now));
    name_exceptions(ctx, order);
    return true;
}
