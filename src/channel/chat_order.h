/*
 * An order from a chat. notify-flush stores it, resume-tick carries it out, and notify-flush then
 * tells its result: in a reply to a typed one, and in the message whose button was tapped.
 */
#pragma once

#include "channel/offer.h"
#include "session/context.h"

enum order_state {
    ORDER_WAITING,
    ORDER_STARTED, /* only a run that was killed leaves one so */
    ORDER_DONE,
    ORDER_REFUSED
};

enum reply_asks { REPLY_ASKS_NOTHING, REPLY_ASKS_SESSION, REPLY_ASKS_PLACE, REPLY_ASKS_TO_SAY };

/* What its reply has besides the result. The texts go once it has been sent. */
struct reply {
    const char *session_id; /* that it is about */
    const char *place;      /* where an answer to it starts a session */
    enum reply_asks asks;   /* its buttons complete the order */
    const char *held;       /* the owner's words, which those would send */
    const char *excerpt;
    int64_t offer_id; /* from its first attempt on */
};

struct chat_order {
    int64_t id;
    const char *origin; /* the tap or message; no two orders have the same */
    const char *topic;
    int64_t user;
    const char *user_name;
    int64_t thread, post_id; /* post_id is the message to reply to; 0 if it is amended */
    int64_t offer_id;        /* the offer that it takes up, or 0 */
    enum verb verb;
    const char *target, *text; /* as in struct meaning; the text goes once it is carried out */
    int64_t given_ms;
    enum order_state state;
    const char *result;
    bool quoted;              /* that may hold the conversation's words */
    int64_t instruction_mark; /* the newest instruction's id when it was started */
    int64_t instruction_id;   /* of an answer, a say or a new session */
    bool following;           /* that instruction has not ended; its outcome will be the result */
    struct reply reply;
    int64_t reply_due_ms; /* 0 unless a reply is still to be sent */
};
extern const struct table chat_order_table;

struct chat_orders {
    struct chat_order *items;
    size_t count;
};

/* The oldest that is still to be carried out, or NULL. */
struct chat_order *chat_order_next(const struct context *ctx);

/* Whether a stop or a pause is among those. Until it has had its turn, nothing may be woken. */
bool chat_orders_hold_back(const struct context *ctx);

/* Those that took up the offer, the oldest first. */
struct chat_orders chat_orders_of_offer(const struct context *ctx, int64_t offer_id);

struct asker chat_order_asker(struct arena *arena, const struct chat_order *order);

/* Whether the config lets that user, or 0 for nobody in particular, give orders in the topic. */
bool topic_obeys(struct arena *arena, const struct topic *topic, int64_t user);

/*
 * A sentence on why it may no longer be carried out; NULL if it may. One that holds rouse back
 * counts however late it is.
 */
const char *chat_order_refusal(const struct context *ctx, const struct chat_order *order);

/* The ids of those that are running or stopped, the latest to write first. */
struct strings sessions_to_choose_from(const struct context *ctx);

void chat_order_save(struct db *db, struct chat_order *order);

/*
 * A typed one does, and a shortcut. So does a tap that has left its session waiting, as an edit
 * makes no sound, and one whose message is no longer edited.
 */
bool chat_order_needs_reply(const struct context *ctx, const struct chat_order *order);

/* Stores its result and writes its event. */
void chat_order_finish(const struct context *ctx, struct chat_order *order, enum order_state state,
                       const char *result);
