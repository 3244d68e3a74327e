#include "channel/chat_order.h"

#include "base/secrets.h"
#include "store/events.h"
#include "words/guard.h"

/* Whoever gave it has by then stopped expecting it. */
#define STALE_MS (10 * MINUTE_MS)

enum { LOGGED_MAX_BYTES = 300 };

static const char *const state_names[] = {"waiting", "started", "done", "refused", NULL};

static const char *const asks_names[] = {"", "session", "place", "to-say", NULL};

static const struct field reply_fields[] = {
    FIELD(struct reply, session_id),
    FIELD(struct reply, place),
    ENUM_FIELD(struct reply, asks, asks_names),
    FIELD(struct reply, held),
    FIELD(struct reply, excerpt),
    FIELD(struct reply, offer_id),
};
static const struct shape reply_shape = SHAPE(struct reply, reply_fields);

static const struct field fields[] = {
    FIELD(struct chat_order, id),
    FIELD(struct chat_order, origin),
    FIELD(struct chat_order, topic),
    FIELD(struct chat_order, user),
    FIELD(struct chat_order, user_name),
    FIELD(struct chat_order, thread),
    FIELD(struct chat_order, post_id),
    FIELD(struct chat_order, offer_id),
    ENUM_FIELD(struct chat_order, verb, verb_names),
    FIELD(struct chat_order, target),
    FIELD(struct chat_order, text),
    FIELD(struct chat_order, given_ms),
    ENUM_FIELD(struct chat_order, state, state_names),
    FIELD(struct chat_order, result),
    FIELD(struct chat_order, quoted),
    FIELD(struct chat_order, instruction_mark),
    FIELD(struct chat_order, instruction_id),
    FIELD(struct chat_order, following),
    RECORD_FIELD(struct chat_order, reply, &reply_shape),
    FIELD(struct chat_order, reply_due_ms),
};
const struct table chat_order_table = {"chat_orders", SHAPE(struct chat_order, fields)};

struct chat_order *chat_order_next(const struct context *ctx)
{
    return table_find(ctx->db, ctx->arena, &chat_order_table,
                      SQL("WHERE result IS NULL ORDER BY id"));
}

bool chat_orders_hold_back(const struct context *ctx)
{
    struct chat_orders waiting = {0};
    TABLE_LIST(ctx->db, ctx->arena, &chat_order_table, SQL("WHERE result IS NULL"), &waiting);
    LIST_EACH (order, waiting) {
        if (verb_holds_back(order->verb))
            return true;
    }
    return false;
}

struct chat_orders chat_orders_of_offer(const struct context *ctx, int64_t offer_id)
{
    struct chat_orders orders = {0};
    TABLE_LIST(ctx->db, ctx->arena, &chat_order_table,
               SQL("WHERE offer_id = ? ORDER BY id", offer_id), &orders);
    return orders;
}

struct asker chat_order_asker(struct arena *arena, const struct chat_order *order)
{
    return order->user
               ? (struct asker){ASKER_TELEGRAM, text_format(arena, "%lld", (long long)order->user)}
               : (struct asker){ASKER_NTFY, order->topic};
}

bool topic_obeys(struct arena *arena, const struct topic *topic, int64_t user)
{
    if (!topic)
        return false;
    return user ? strings_contain(topic->owners, text_format(arena, "%lld", (long long)user))
                : topic->reply_topic != NULL;
}

const char *chat_order_refusal(const struct context *ctx, const struct chat_order *order)
{
    if (!topic_obeys(ctx->arena, config_topic(&ctx->config, order->topic), order->user))
        return "This topic no longer takes your orders.";
    if (!verb_holds_back(order->verb) && ctx->now - order->given_ms > STALE_MS)
        return text_format(ctx->arena,
                           "That reached rouse %s late, so nothing was done. If you still want it, "
                           "send it again.",
                           clock_format_span(ctx->arena, ctx->now - order->given_ms));
    const struct offer *offer = offer_load(ctx, order->offer_id);
    bool stands = offer && (order->verb == VERB_STOP ? offer_may_stop : offer_stands)(ctx, offer);
    if (order->offer_id && !stands)
        return verb_answers(order->verb) ? "That prompt has gone, so nothing was pressed."
                                         : "Things have moved on since, so nothing was done.";
    return NULL;
}

/* A screen and a folder hold more than the conversation, which is all that `quote` lets out. */
struct strings sessions_to_choose_from(const struct context *ctx)
{
    return db_strings(ctx->db, ctx->arena,
                      SQL("SELECT id FROM sessions WHERE id IN " CURRENT_SESSIONS
                          " AND personality NOT NULL ORDER BY written_ms DESC, id"));
}

void chat_order_save(struct db *db, struct chat_order *order)
{
    db_begin(db);
    table_save(db, &chat_order_table, order);
}

bool chat_order_needs_reply(const struct context *ctx, const struct chat_order *order)
{
    const struct offer *offer = offer_load(ctx, order->offer_id);
    if (order->post_id || !offer)
        return order->post_id || !order->offer_id;
    return offer_is_left_behind(ctx, offer) ||
           (order->state == ORDER_REFUSED && offer_stands(ctx, offer)) ||
           (order->verb == VERB_STOP && offer->state == OFFER_CLOSED);
}

void chat_order_finish(const struct context *ctx, struct chat_order *order, enum order_state state,
                       const char *result)
{
    struct arena *arena = ctx->arena;
    order->state = state;
    order->result = secrets_remove(arena, result, (struct strings){0});
    order->target = secrets_remove(arena, order->target, (struct strings){0});
    order->text = NULL;
    order->following = order->instruction_id != 0;
    order->reply_due_ms = chat_order_needs_reply(ctx, order) ? ctx->now : 0;
    chat_order_save(ctx->db, order);
    const char *target = order->target ? text_clip(arena, order->target, LOGGED_MAX_BYTES) : NULL;
    const char *why =
        state == ORDER_DONE ? NULL : text_clip(arena, order->result, LOGGED_MAX_BYTES);
    event_write(ctx->db, ctx->now, EV_CHAT_ORDER,
                KEYS(KEY("by", asker_label(arena, chat_order_asker(arena, order))),
                     KEY("name", order->user_name), KEY("topic", order->topic),
                     KEY("order", verb_names[order->verb]), KEY("target", target),
                     KEY("accepted", value_bool(state == ORDER_DONE)), KEY("why", why)));
}
