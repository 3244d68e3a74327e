#include "chat/admit.h"

#include "channel/chat_order.h"
#include "channel/offer.h"
#include "session/newcomer.h"
#include "words/guard.h"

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
            return (offer->sends > 0 || offer->earlier_posts.count > 0) &&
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
        return text_or(offer_note(ctx, offer), "Things have moved on since.");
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

static struct meaning refusal(enum verb verb, const char *why)
{
    return (struct meaning){.verb = verb, .refusal = why};
}

/* The words that ask for what the order lacks; NULL if it lacks nothing. */
static const char *ask_for_rest(const struct context *ctx, struct chat_order *order,
                                bool lacks_target)
{
    struct reply *reply = &order->reply;
    if (order->verb == VERB_NEW && lacks_target) {
        *reply = (struct reply){.asks = REPLY_ASKS_PLACE, .held = order->text};
        return newcomer_places(ctx).count ? "In which folder?" : "No folder is watched.";
    }
    if (order->verb == VERB_NEW && !order->text) {
        reply->place = order->target;
        return "What should the new session do? Reply with its prompt.";
    }
    if (!lacks_target)
        return NULL;
    struct strings ids = sessions_to_choose_from(ctx);
    /* A slip in the menu must set nothing off, but a look does no harm. */
    if (ids.count == 1 && verb_only_looks(order->verb)) {
        order->target = ids.items[0];
        return NULL;
    }
    reply->asks = REPLY_ASKS_SESSION;
    return ids.count ? "Which session?" : "No watched session is running.";
}

static void store_order(const struct context *ctx, struct chat_order *order, struct meaning meaning)
{
    order->verb = meaning.verb;
    order->target = meaning.target;
    order->text = meaning.text;
    /* Before the owner is asked to type any more. */
    if (meaning.verb == VERB_NEW && ctx->config.remote_dry_run)
        meaning.refusal = text_format(ctx->arena, "Not done: %s.", guard_words(GUARD_REMOTE_OFF));
    const char *question = meaning.refusal ? NULL : ask_for_rest(ctx, order, meaning.lacks_target);
    if (meaning.refusal || question)
        chat_order_finish(ctx, order, question ? ORDER_DONE : ORDER_REFUSED,
                          text_or(question, meaning.refusal));
    else
        chat_order_save(ctx->db, order);
}

static const char *admit_shortcut(const struct context *ctx, const struct incoming *tap,
                                  const struct button *button, struct chat_order order)
{
    if (button->verb == VERB_SAY && !button->words)
        return "That has been sent, or is over an hour old.";
    if (button->words)
        offer_use_up(ctx->db, button->offer_id);
    order.post_id = tap->post_id;
    store_order(
        ctx, &order,
        (struct meaning){.verb = button->verb, .target = button->target, .text = button->words});
    return "Got it.";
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
    order.topic = offer->topic;
    if (button_is_shortcut(button))
        return admit_shortcut(ctx, tap, button, order);
    const char *taken = is_first_stop(ctx, offer, button->verb) ? NULL : why_taken(ctx, offer);
    if (taken)
        return taken;
    order.offer_id = offer->id;
    order.verb = button->verb;
    order.target = offer->session_id;
    order.text = button->words;
    chat_order_save(ctx->db, &order);
    bool may_say_label =
        button->verb != VERB_CHOOSE || config_topic(&ctx->config, offer->topic)->quote;
    return may_say_label ? text_format(ctx->arena, "Got it: %s", button->label) : "Got it.";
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

#define REPLY_TO_PROMPT "Send that as a reply to the prompt that you mean."

/* A new bot numbers its messages afresh, so the latest counts. */
static const struct offer *offer_replied_to(const struct context *ctx, struct topics topics,
                                            const struct incoming *typed)
{
    return offers_in(ctx, topics, typed,
                     SQL("WHERE ?1 AND (post_id = ?1 OR instr(earlier_posts, '\"' || ?1 || '\"'))"
                         " ORDER BY made_ms DESC, id DESC",
                         typed->reply_to))
        .items;
}

/* If it answers the prompt, the order takes up that offer. */
static struct meaning meaning_at_prompt(const struct context *ctx, const struct offer *offer,
                                        const struct incoming *typed, struct chat_order *order)
{
    struct arena *arena = ctx->arena;
    const char *taken =
        text_or(why_taken(ctx, offer), offer_stands(ctx, offer) ? NULL : "That prompt has gone.");
    if (taken) {
        order->quoted = config_topic(&ctx->config, order->topic)->quote;
        order->reply = (struct reply){
            .session_id = offer->session_id, .asks = REPLY_ASKS_TO_SAY, .held = typed->text};
        return refusal(
            VERB_SAY,
            text_format(
                arena,
                "Nothing was done with that yet. %s\nSend it to the session as your next prompt?",
                taken));
    }
    struct meaning answer = offer_read_reply(arena, offer, typed->text);
    bool came_too_soon = offer->in_parts && (!offer->sent_ms || typed->post_id < offer->post_id);
    if (came_too_soon && answer.verb != VERB_DENY)
        return refusal(answer.verb, "That came before the last part. Read that, and answer there.");
    answer.target = offer->session_id;
    if (!answer.refusal) {
        order->topic = offer->topic;
        order->offer_id = offer->id;
    }
    return answer;
}

static bool is_asking(const struct context *ctx, const char *session_id)
{
    const struct session *session = session_load(ctx->db, ctx->arena, session_id);
    return session && session_asking(session);
}

static struct meaning meaning_of_text(const struct context *ctx, struct topics topics,
                                      const struct incoming *typed, struct chat_order *order)
{
    struct arena *arena = ctx->arena;
    if (!*typed->text)
        return refusal(VERB_SAY, "rouse takes only text, so nothing was done with that.");
    struct slash slash = slash_read(arena, typed->text);
    const struct offer *original = offer_replied_to(ctx, topics, typed);
    const char *session_id = original && !original->names_others ? original->session_id : NULL;
    if (slash.name) {
        struct meaning command = meaning_of_slash(arena, slash, session_id, newcomer_places(ctx));
        return is_for_two(ctx, command, session_id)
                   ? refusal(VERB_SAY,
                             "That names a session, and replies to one. Do just one of those.")
                   : command;
    }
    if (original && original->place)
        return (struct meaning){.verb = VERB_NEW, .target = original->place, .text = typed->text};
    if (typed->reply_to && !session_id)
        return refusal(
            VERB_SAY,
            "That message is not about one session. Pick one from /sessions, and reply there.");
    struct meaning word = meaning_of_yes_or_no(arena, typed->text);
    bool is_bare = !word.refusal && !word.text;
    if (original && !original->prompt)
        return is_bare && is_asking(ctx, session_id)
                   ? refusal(word.verb, REPLY_TO_PROMPT)
                   : (struct meaning){.verb = VERB_SAY, .target = session_id, .text = typed->text};
    if (!original && !is_bare)
        return (struct meaning){.verb = VERB_HELP};
    if (!original && !(original = only_prompt(ctx, topics, typed)))
        return refusal(word.verb, REPLY_TO_PROMPT);
    return meaning_at_prompt(ctx, original, typed, order);
}

static void admit_text(const struct context *ctx, struct topics topics,
                       const struct incoming *typed, struct chat_order order)
{
    /* In a group, what is neither a command nor a reply to rouse is meant for the people there. */
    if (typed->chat != typed->user && !typed->reply_to && !slash_read(ctx->arena, typed->text).name)
        return;
    order.topic = topics.items->name;
    order.post_id = typed->post_id;
    store_order(ctx, &order, meaning_of_text(ctx, topics, typed, &order));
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
