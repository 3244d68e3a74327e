#include "notify/reply.h"

#include "incident/instruction.h"
#include "session/name.h"

#include <string.h>

/* An excerpt of more parts goes as a file. Where there are none, it is cut at the second number. */
enum { FOLDED_PARTS_MAX = 3, PARTS_MAX = 12, CHOICES_MAX = 20 };

/* Its buttons */

static void add_choice(struct arena *arena, struct buttons *buttons, struct button choice)
{
    if (buttons->count < CHOICES_MAX)
        LIST_ADD(arena, buttons, choice);
}

static void add_sessions(const struct context *ctx, struct buttons *buttons, enum verb verb)
{
    struct strings ids = sessions_to_choose_from(ctx);
    LIST_EACH (id, ids)
        add_choice(ctx->arena, buttons,
                   (struct button){.verb = verb == VERB_SESSIONS ? VERB_WHY : verb,
                                   .label = session_name_of(ctx, *id, *id),
                                   .target = *id});
}

static void add_places(const struct context *ctx, struct buttons *buttons, const char *prompt)
{
    struct strings places = newcomer_places(ctx);
    LIST_EACH (place, places)
        add_choice(ctx->arena, buttons,
                   (struct button){.verb = VERB_NEW,
                                   .label = text_one_line(ctx->arena, *place),
                                   .target = *place,
                                   .words = prompt});
}

static void add_next_steps(const struct context *ctx, struct buttons *buttons,
                           const struct chat_order *order)
{
    struct arena *arena = ctx->arena;
    const struct session *session = session_load(ctx->db, arena, order->reply.session_id);
    const struct instruction *given = instruction_load(ctx->db, arena, order->instruction_id);
    if (given && given->fate == FATE_WAITING && given->kind != INSTRUCTION_ANSWER)
        LIST_ADD(arena, buttons,
                 (struct button){.verb = VERB_CANCEL,
                                 .label = "Cancel",
                                 .target = instruction_label(arena, given)});
    if (!session)
        return;
    for (enum verb look = VERB_LAST; look <= VERB_DIFF; look++) {
        if (look != order->verb)
            buttons_add_look(arena, buttons, session, look);
    }
    bool was_at_work = session->state == SESSION_WORKING || session->state == SESSION_STUCK;
    if ((was_at_work && order->verb != VERB_STOP_TURN) || (given && given->fate == FATE_SAID))
        LIST_ADD(
            arena, buttons,
            (struct button){.verb = VERB_STOP_TURN, .label = "Interrupt", .target = session->id});
}

static struct buttons buttons_of(const struct context *ctx, const struct chat_order *order)
{
    const struct reply *reply = &order->reply;
    struct buttons buttons = {0};
    switch (reply->asks) {
    case REPLY_ASKS_SESSION:
        add_sessions(ctx, &buttons, order->verb);
        break;
    case REPLY_ASKS_PLACE:
        add_places(ctx, &buttons, reply->held);
        break;
    case REPLY_ASKS_TO_SAY:
        LIST_ADD(ctx->arena, &buttons,
                 (struct button){.verb = VERB_SAY,
                                 .label = "Send it",
                                 .target = reply->session_id,
                                 .words = reply->held});
        break;
    case REPLY_ASKS_NOTHING:
        add_next_steps(ctx, &buttons, order);
        break;
    }
    return buttons;
}

/* A try that failed leaves its offer to the next, unless its labels may no longer be said. */
static struct offer *offer_of(const struct context *ctx, struct chat_order *order,
                              const struct topic *topic)
{
    struct offer *offer = offer_load(ctx, order->reply.offer_id);
    if (offer && offer->quoted == topic->quote)
        return offer;
    struct context wording = topic->quote ? *ctx : context_unquoted(ctx);
    offer = NEW(ctx->arena, struct offer);
    *offer = (struct offer){
        .session_id = order->reply.session_id,
        .place = order->reply.place,
    };
    /* On ntfy they would keep rouse polling, and the message that was tapped has them too. */
    offer_open(ctx, offer, topic->chat_id ? buttons_of(&wording, order) : (struct buttons){0});
    order->reply.offer_id = offer->id;
    return offer;
}

/* Its text */

static struct strings excerpt_parts(struct arena *arena, const struct chat_order *order,
                                    struct delivery *delivery)
{
    static const struct {
        enum passage_style style;
        const char *file;
    } forms[] = {[VERB_LAST] = {PASSAGE_PROSE, "reply.txt"},
                 [VERB_SCREEN] = {PASSAGE_SCREEN, "screen.txt"},
                 [VERB_DIFF] = {PASSAGE_DIFF, "changes.diff"}};
    struct payload *payload = &delivery->payload;
    struct strings parts = passage_parts(arena, order->result, order->reply.excerpt);
    if (parts.count > FOLDED_PARTS_MAX && delivery->takes_files) {
        payload->file = (struct attachment){
            forms[order->verb].file, text_shown(arena, order->reply.excerpt, SIZE_MAX, NULL)};
        return STRINGS(arena, order->result);
    }
    payload->style = forms[order->verb].style;
    payload->folds = true;
    if (parts.count > PARTS_MAX) {
        parts.count = PARTS_MAX;
        parts.items[PARTS_MAX - 1] =
            text_format(arena, "%s\n\nThe rest is left out: at most %d parts are sent.",
                        parts.items[PARTS_MAX - 1], PARTS_MAX);
    }
    return parts;
}

void reply_prepare(const struct context *ctx, struct chat_order *order, struct delivery *delivery)
{
    struct arena *arena = ctx->arena;
    const struct topic *topic = &delivery->topic;
    const struct offer *tapped = order->post_id ? NULL : offer_load(ctx, order->offer_id);
    struct offer *offer = offer_of(ctx, order, topic);
    struct strings parts = STRINGS(arena, order->result);
    const char *refusal = order->reply.excerpt ? look_refusal(ctx, topic, order->verb) : NULL;
    delivery->order_id = order->id;
    delivery->reply_to =
        tapped && !offer_is_left_behind(ctx, tapped) ? tapped->post_id : order->post_id;
    delivery->topic.thread_id = order->thread;
    delivery->payload =
        (struct payload){.loud = order->state == ORDER_REFUSED && !order->reply.asks};
    if (order->quoted && !topic->quote)
        parts.items[0] = "The reply is left out, as this topic may no longer quote. See /status.";
    else if (refusal)
        parts.items[0] = text_format(arena, "Not done: %s", refusal);
    else if (order->reply.excerpt)
        parts = excerpt_parts(arena, order, delivery);
    offer_address(offer, topic);
    delivery->payload.text = offer_next_part(offer, parts, &delivery->more_follows);
    delivery->offer = offer;
    delivery->buttons = delivery->more_follows ? (struct buttons){0} : offer_buttons(ctx, offer);
    offer_save(ctx->db, offer);
}

void reply_record(const struct context *ctx, const struct delivery *delivery,
                  const struct send_outcome *outcome)
{
    struct offer *offer = offer_load(ctx, delivery->offer->id);
    struct chat_order *order =
        table_find(ctx->db, ctx->arena, &chat_order_table, SQL("WHERE id = ?", delivery->order_id));
    if (!offer || !order)
        return;
    if (delivery->more_follows) {
        offer_note_part(ctx, offer, outcome->post_id);
        order->reply_due_ms = ctx->now;
    } else {
        offer->post_id = outcome->post_id;
        offer->sent_ms = ctx->now;
        offer->state = outcome->buttons ? offer->state : OFFER_CLOSED;
        order->reply.excerpt = order->reply.held = NULL;
        order->reply.offer_id = 0;
    }
    offer_save(ctx->db, offer);
    chat_order_save(ctx->db, order);
}
