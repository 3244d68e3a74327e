#include "chat/admit.h"

#include "channel/chat_order.h"
#include "channel/offer.h"

#include <string.h>

/* Time enough to type a word at a prompt that has meanwhile given way to another. */
#define MIX_UP_MS (2 * MINUTE_MS)

static bool is_chat(const char *chat_id, int64_t chat)
{
    int64_t number = 0;
    return chat_id && text_to_int(chat_id, &number) && number == chat;
}

static bool has_chat(const struct topic *topic, int64_t chat)
{
    return !topic->chat_id || is_chat(topic->chat_id, chat) || is_chat(topic->former_chat_id, chat);
}

static bool may_speak_in(struct arena *arena, const struct topic *topic,
                         const struct incoming *incoming)
{
    return topic_obeys(arena, topic, incoming->user) && has_chat(topic, incoming->chat);
}

/*
 * The topics of that chat which obey the sender; first the one of the thread that was written in.
 */
static struct topics topics_obeying(struct arena *arena, struct topics all,
                                    const struct incoming *incoming)
{
    struct topics obeying = {0};
    for (int same_thread = 1; same_thread >= 0; same_thread--) {
        LIST_EACH (topic, all) {
            if ((topic->thread_id == incoming->thread) == same_thread &&
                may_speak_in(arena, topic, incoming))
                LIST_ADD(arena, &obeying, *topic);
        }
    }
    return obeying;
}

/* A supergroup numbers its messages afresh, so only a button's token means the same in both. */
static bool is_in(struct topics topics, const struct offer *offer, const struct incoming *incoming)
{
    LIST_EACH (topic, topics) {
        if (text_equal(topic->name, offer->topic))
            return offer->sends > 0 &&
                   (incoming->kind == INCOMING_TAP ? has_chat(topic, offer->chat)
                                                   : offer->chat == incoming->chat);
    }
    return false;
}

static struct offers offers_in(const struct context *ctx, struct topics topics,
                               const struct incoming *incoming, struct sql where)
{
    struct offers all = offers_where(ctx, where), found = {0};
    LIST_EACH (offer, all) {
        if (is_in(topics, offer, incoming))
            LIST_ADD(ctx->arena, &found, *offer);
    }
    return found;
}

/* The first order wins, so neither a second tap nor a change of mind can follow it. */
static const char *why_taken(const struct context *ctx, const struct offer *offer)
{
    struct chat_orders orders = chat_orders_of_offer(ctx, offer->id);
    if (offer->state != OFFER_OPEN)
        return text_or(offer->note, "Things have moved on since.");
    LIST_EACH (order, orders) {
        if (order->state != ORDER_REFUSED)
            return "rouse already has your answer.";
    }
    return orders.count >= OFFER_TRIES_MAX ? "That has been tried too often." : NULL;
}

/* Stop may follow any other button, and its message may have moved on since the tap. */
static bool is_first_stop(const struct context *ctx, const struct offer *offer, enum verb verb)
{
    struct chat_orders orders = chat_orders_of_offer(ctx, offer->id);
    LIST_EACH (order, orders) {
        if (order->verb == VERB_STOP)
            return false;
    }
    return verb == VERB_STOP && offer_may_stop(ctx, offer);
}

/* The data names a button, and all else is looked up. A message that went twice has two numbers. */
static const char *admit_tap(const struct context *ctx, struct topics topics,
                             const struct incoming *tap, const struct button *button,
                             struct chat_order order)
{
    const struct offer *offer = offer_load(ctx, button->offer_id);
    if (!offer || !is_in(topics, offer, tap))
        return NULL;
    bool has_one_number = offer->sent_ms && offer->sends == 1 && offer->chat == tap->chat;
    if (has_one_number && offer->post_id != tap->post_id)
        return NULL;
    const char *taken = is_first_stop(ctx, offer, button->verb) ? NULL : why_taken(ctx, offer);
    if (taken)
        return taken;
    order.topic = offer->topic;
    order.offer_id = offer->id;
    order.verb = button->verb;
    order.target = offer->session_id;
    order.text = button->words;
    chat_order_save(ctx->db, &order);
    return text_format(ctx->arena, "Got it: %s", button->label);
}

static struct meaning refusal(enum verb verb, const char *why)
{
    return (struct meaning){.verb = verb, .refusal = why};
}

/*
 * The offer of a bare "yes" or "no": only if nothing else could be meant. Its message must be the
 * last in the chat, by number, as other machines may write there too.
 */
static const struct offer *only_prompt(const struct context *ctx, struct topics topics,
                                       const struct incoming *typed)
{
    struct offers rivals =
        offers_in(ctx, topics, typed,
                  SQL("WHERE CASE WHEN prompt IS NULL THEN sent_ms > ?1 ELSE state = 'open' OR "
                      "(state = 'taken' OR closed_ms > ?1) AND "
                      "id NOT IN (SELECT offer_id FROM chat_orders WHERE state = 'done') END",
                      typed->sent_ms - MIX_UP_MS));
    const struct offer *meant = NULL;
    LIST_EACH (offer, rivals) {
        if (!offer->prompt || !text_equal(offer->prompt, rivals.items->prompt) ||
            !text_equal(offer->session_id, rivals.items->session_id))
            return NULL;
        if (offer->sent_ms && offer->post_id == typed->post_id - 1)
            meant = offer;
    }
    return meant;
}

/* In a reply, "/say web go on" could be for web, or be three words for the message's session. */
static bool is_for_two(const struct context *ctx, struct meaning say, const char *session_id)
{
    return session_id && say.verb == VERB_SAY && say.text &&
           config_peer(&ctx->config, text_slice(ctx->arena, say.text, strcspn(say.text, " \n")));
}

/* Sets *offer to the one whose prompt it answers, if any. */
static struct meaning meaning_of_text(const struct context *ctx, struct topics topics,
                                      const struct incoming *typed, const struct offer **offer)
{
    struct arena *arena = ctx->arena;
    if (!*typed->text)
        return refusal(VERB_SAY, "rouse takes only text, so nothing was done with that.");
    struct slash slash = slash_read(arena, typed->text);
    /* A new bot numbers its messages afresh. */
    const struct offer *original =
        offers_in(ctx, topics, typed,
                  SQL("WHERE post_id = ? AND post_id != 0 ORDER BY id DESC", typed->reply_to))
            .items;
    const char *session_id = original && !original->names_others ? original->session_id : NULL;
    if (slash.name) {
        struct meaning command = meaning_of_slash(arena, slash, session_id);
        return is_for_two(ctx, command, session_id)
                   ? refusal(VERB_SAY,
                             "That names a session, and replies to one. Do just one of those.")
                   : command;
    }
    if (typed->reply_to && !session_id)
        return refusal(VERB_SAY, "That message is not about one session. Use: /say SESSION TEXT");
    if (original && !original->prompt)
        return (struct meaning){.verb = VERB_SAY, .target = session_id, .text = typed->text};
    struct meaning word = meaning_of_yes_or_no(arena, typed->text);
    if (!original && (word.refusal || word.text))
        return (struct meaning){.verb = VERB_HELP};
    if (!original && !(original = only_prompt(ctx, topics, typed)))
        return refusal(word.verb, "Send that as a reply to the prompt that you mean.");
    const char *taken = why_taken(ctx, original);
    if (taken)
        return refusal(word.verb,
                       text_format(arena,
                                   "Nothing was done with that. %s\nTo write to the session: "
                                   "/say SESSION TEXT",
                                   taken));
    struct meaning answer = offer_read_reply(arena, original, typed->text);
    answer.target = original->session_id;
    *offer = answer.refusal ? NULL : original;
    return answer;
}

static void admit_text(const struct context *ctx, struct topics topics,
                       const struct incoming *typed, struct chat_order order)
{
    /* In a group, what is neither a command nor a reply to rouse is meant for the people there. */
    if (typed->chat != typed->user && !typed->reply_to && !slash_read(ctx->arena, typed->text).name)
        return;
    const struct offer *offer = NULL;
    struct meaning meaning = meaning_of_text(ctx, topics, typed, &offer);
    order.topic = offer ? offer->topic : topics.items->name;
    order.offer_id = offer ? offer->id : 0;
    order.post_id = typed->post_id;
    order.verb = meaning.verb;
    order.target = meaning.target;
    order.text = meaning.text;
    if (meaning.refusal)
        chat_order_finish(ctx, &order, ORDER_REFUSED, meaning.refusal);
    else
        chat_order_save(ctx->db, &order);
}

bool is_own_tap(const struct context *ctx, const struct incoming *incoming)
{
    return incoming->kind == INCOMING_TAP && button_find(ctx, incoming->text);
}

struct admission admit(const struct context *ctx, const char *source, struct topics topics,
                       const struct incoming *incoming)
{
    struct topics obeying = topics_obeying(ctx->arena, topics, incoming);
    if (incoming->kind == INCOMING_OTHER || obeying.count == 0)
        return (struct admission){0};
    struct chat_order order = {
        .origin = text_format(ctx->arena, "%s %s", source, incoming->id),
        .user = incoming->user,
        .user_name = incoming->user_name,
        .thread = incoming->thread,
        .given_ms = incoming->sent_ms ? incoming->sent_ms : ctx->now,
    };
    if (db_int(ctx->db, SQL("SELECT 1 FROM chat_orders WHERE origin = ?", order.origin)))
        return (struct admission){.from_owner = true};
    if (incoming->kind == INCOMING_TEXT) {
        admit_text(ctx, obeying, incoming, order);
        return (struct admission){.from_owner = true};
    }
    /* A tap takes one receipt, and this one may be another machine's to give. */
    const struct button *button = button_find(ctx, incoming->text);
    if (!button)
        return (struct admission){0};
    const char *receipt = admit_tap(ctx, obeying, incoming, button, order);
    return (struct admission){receipt != NULL,
                              text_or(receipt, "rouse does not know that button.")};
}
