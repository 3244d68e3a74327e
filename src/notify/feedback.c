#include "notify/feedback.h"

#include "channel/retry.h"
#include "notify/reply.h"
#include "session/name.h"
#include "words/failure.h"
#include "words/question.h"

#include <ctype.h>

#define LEASE_MS (15 * SECOND_MS)
#define RETRY_MS (30 * SECOND_MS)

/* A prompt may be answered for as long as it is open. Other buttons last a day. */
#define BUTTON_LIFE_MS DAY_MS

/* A bot is read at every tick anyway, so its shortcuts work on once their offer has closed. */
#define BOT_SHORTCUT_LIFE_MS HOUR_MS

/* A reply waits this long for the client's record, so that one reply will usually do. */
#define RECORD_WAIT_MS (30 * SECOND_MS)

enum { NOTE_MAX_BYTES = 400 };

/* The state that an offer should have, and what its message should say of that. */
struct progress {
    enum offer_state state;
    const char *note;
};

/* `name` is NULL for a message that has yet to go anywhere. */
static struct context wording_for(const struct context *ctx, const char *name)
{
    const struct topic *topic = name ? config_topic(&ctx->config, name) : NULL;
    return topic && topic->quote ? *ctx : context_unquoted(ctx);
}

static const char *signed_sentence(struct arena *arena, const char *clause, const char *name)
{
    char *text = text_format(arena, "%s%s%s%s.", clause, name ? " (" : "", text_or(name, ""),
                             name ? ")" : "");
    *text = (char)toupper((unsigned char)*text);
    return text;
}

static const char *closing_words(const struct context *ctx, const struct offer *offer)
{
    static const char *const words[] = {
        [CLOSING_UNRECORDED] = "This prompt is no longer open at the terminal.",
        [CLOSING_ALLOWED] = "Answered at the terminal: allowed.",
        [CLOSING_DENIED] = "Answered at the terminal: denied.",
        [CLOSING_ANSWERED] = "Answered at the terminal.",
    };
    const struct session *session = session_load(ctx->db, ctx->arena, offer->session_id);
    if (!session || !session->alive)
        return "Gone: its session has ended.";
    return words
        [runtime_of(session->runtime)->read_closure(ctx->arena, session->path, &offer->asking).how];
}

static struct progress progress_of_answer(const struct context *ctx,
                                          const struct instruction *answer)
{
    struct arena *arena = ctx->arena;
    const char *name =
        db_text(ctx->db, arena,
                SQL("SELECT user_name FROM chat_orders WHERE instruction_id = ?", answer->id));
    bool by_name = answer->fate <= FATE_SENT || fate_is_done(answer->fate);
    const char *who = asker_is_remote(answer->asker) ? name : "at the terminal";
    return (struct progress){
        answer->finished_ms ? OFFER_CLOSED : OFFER_TAKEN,
        signed_sentence(arena, instruction_words(ctx, answer), by_name ? who : NULL)};
}

static const char *result_note(const struct context *ctx, const struct chat_order *order)
{
    if (!order || !order->result)
        return NULL;
    if (order->quoted && ctx->unquoted)
        return order->state == ORDER_DONE ? "Done." : "Not done.";
    return text_clip(ctx->arena, order->result, NOTE_MAX_BYTES);
}

static struct progress progress_of(const struct context *ctx, const struct offer *offer)
{
    int64_t age_ms = ctx->now - offer->made_ms;
    if (offer->has_only_shortcuts)
        return (struct progress){
            .state = age_ms >= (offer->chat ? BOT_SHORTCUT_LIFE_MS : BUTTON_LIFE_MS) ? OFFER_CLOSED
                                                                                     : OFFER_OPEN};
    struct chat_orders orders = chat_orders_of_offer(ctx, offer->id);
    const struct chat_order *last = orders.count ? &orders.items[orders.count - 1] : NULL;
    const struct instruction *answer =
        offer->prompt ? instruction_answering(ctx, offer->session_id, offer->prompt) : NULL;
    const char *result = result_note(ctx, last);
    if (answer)
        return progress_of_answer(ctx, answer);
    if (last && !result)
        return (struct progress){offer->state, ctx->unquoted ? offer->unquoted_note : offer->note};
    if (!offer_stands(ctx, offer))
        return (struct progress){OFFER_CLOSED, offer->prompt ? closing_words(ctx, offer) : result};
    bool over = !offer->prompt && ((last && last->state == ORDER_DONE) || age_ms >= BUTTON_LIFE_MS);
    return (struct progress){over || orders.count >= OFFER_TRIES_MAX ? OFFER_CLOSED : OFFER_OPEN,
                             result};
}

/* A note is worded both ways, as `quote` may be turned off before it is sent. */
static struct offers offers_that_changed(const struct context *ctx)
{
    struct offers open = offers_where(ctx, SQL("WHERE state != 'closed'")), changed = {0};
    struct context unquoted = context_unquoted(ctx);
    LIST_EACH (offer, open) {
        struct progress progress = progress_of(ctx, offer);
        if (progress.state == offer->state && text_equal(progress.note, offer->note))
            continue;
        offer->unquoted_note = progress_of(&unquoted, offer).note;
        offer->state = progress.state;
        offer->note = progress.note;
        offer->closed_ms = progress.state == OFFER_CLOSED ? ctx->now : 0;
        offer->amend_due_ms = offer->sent_ms && !offer->has_only_shortcuts ? ctx->now : 0;
        LIST_ADD(ctx->arena, &changed, *offer);
    }
    return changed;
}

static void take_result(const struct context *ctx, struct chat_order *order,
                        const struct instruction *it)
{
    struct arena *arena = ctx->arena;
    bool is_unstarted = it->kind == INSTRUCTION_NEW && it->fate != FATE_SAID;
    bool may_try_again = is_unstarted && it->fate == FATE_NOT_APPLIED;
    const char *result =
        text_format(arena, "%s: %s.%s", instruction_subject(ctx, it), instruction_words(ctx, it),
                    may_try_again ? "\nTo try again, reply with the prompt." : "");
    if (!text_equal(result, order->result))
        order->reply = (struct reply){.session_id = is_unstarted ? NULL : it->session_id,
                                      .place = may_try_again ? it->newcomer.personality : NULL};
    order->result = result;
}

/* An instruction has a result of its own, which its order takes on. */
static void follow_instruction(const struct context *ctx, struct chat_order *order)
{
    const struct instruction *it = instruction_load(ctx->db, ctx->arena, order->instruction_id);
    struct context wording = wording_for(ctx, order->topic);
    struct chat_order before = *order;
    order->following = it && !it->finished_ms;
    if (it && (order->reply_due_ms || it->finished_ms))
        take_result(&wording, order, it);
    order->quoted |= !wording.unquoted;
    if (it && it->fate == FATE_SENT && order->reply_due_ms)
        order->reply_due_ms =
            RECORD_WAIT_MS + db_int(ctx->db, SQL("SELECT max(started_ms) FROM attempts WHERE"
                                                 " session_id = ? AND instruction_id = ?",
                                                 it->session_id, it->id));
    if (it && it->finished_ms) {
        order->state = fate_is_done(it->fate) ? ORDER_DONE : ORDER_REFUSED;
        order->reply_due_ms = chat_order_needs_reply(ctx, order) ? ctx->now : 0;
    }
    if (!record_equal(&chat_order_table.shape, order, &before))
        chat_order_save(ctx->db, order);
}

void feedback_review(const struct context *ctx)
{
    struct chat_orders following = {0};
    TABLE_LIST(ctx->db, ctx->arena, &chat_order_table, SQL("WHERE following"), &following);
    LIST_EACH (order, following)
        follow_instruction(ctx, order);
    struct offers changed = offers_that_changed(ctx);
    LIST_EACH (offer, changed) {
        offer_save(ctx->db, offer);
        if (offer->has_only_shortcuts)
            offer_use_up(ctx->db, offer->id);
    }
}

/* Beyond a day ahead, a time is one from before the clock went back. */
#define IS_DUE(column) column " AND " column " NOT BETWEEN ?1 + 1 AND ?1 + 86400000"
#define AMEND_IS_DUE IS_DUE("amend_due_ms")
#define REPLY_IS_DUE IS_DUE("reply_due_ms")

struct strings feedback_topics(const struct context *ctx)
{
    struct strings due = {0};
    struct strings topics =
        db_strings(ctx->db, ctx->arena,
                   SQL("SELECT topic FROM offers WHERE " AMEND_IS_DUE " UNION ALL "
                       "SELECT topic FROM chat_orders WHERE " REPLY_IS_DUE,
                       ctx->now));
    LIST_EACH (topic, topics) {
        if (!strings_contain(due, *topic) &&
            topic_takes_orders(config_topic(&ctx->config, *topic)) &&
            retry_load(ctx->db, ctx->arena, *topic).barred_until_ms <= ctx->now)
            LIST_ADD(ctx->arena, &due, *topic);
    }
    return due;
}

bool feedback_has_work(const struct context *ctx)
{
    if (!config_takes_orders(&ctx->config))
        return false;
    return db_int(ctx->db, SQL("SELECT 1 FROM chat_orders o LEFT JOIN instructions i ON i.id = "
                               "instruction_id WHERE following AND i.finished_ms IS NOT 0")) ||
           feedback_topics(ctx).count > 0 || offers_that_changed(ctx).count > 0;
}

/*
 * A prompt that has had its answer no longer asks for one. What `quote` once
 * let out is not repeated.
 */
static const char *amended_text(const struct context *ctx, const struct offer *offer,
                                const struct topic *topic, const char *sent)
{
    struct arena *arena = ctx->arena;
    struct context wording = offer->quoted && topic->quote ? *ctx : context_unquoted(ctx);
    bool open = offer->state == OFFER_OPEN;
    struct strings parts =
        offer->in_parts ? offer_prompt_parts(&wording, offer) : (struct strings){0};
    if (parts.count)
        return parts.items[parts.count - 1];
    if ((open || !offer->prompt) && (topic->quote || !offer->quoted))
        return sent;
    const char *name = session_name_of(&wording, offer->session_id, "A session");
    if (!offer->prompt)
        return text_format(arena, "%s had stopped.", name);
    struct strings lines = STRINGS(
        arena, text_format(arena, "%s %s.", name,
                           (open ? question_words : question_past_words)(arena, &offer->asking)));
    strings_extend(arena, &lines,
                   question_lines(&wording, &offer->asking, QUESTION_MESSAGE_BYTES, NULL));
    return strings_join(arena, lines, "\n");
}

static bool claim_amendment(const struct context *ctx, struct delivery *delivery)
{
    int64_t chat = 0;
    struct offer *offer = table_find(
        ctx->db, ctx->arena, &offer_table,
        SQL("WHERE " AMEND_IS_DUE " AND topic = ?2 ORDER BY id", ctx->now, delivery->topic.name));
    if (!offer)
        return false;
    const struct message *sent =
        table_find(ctx->db, ctx->arena, &message_table, SQL("WHERE id = ?", offer->id));
    if (delivery->topic.chat_id)
        text_to_int(delivery->topic.chat_id, &chat);
    /* In another chat, that number would be some other message's. */
    bool reachable = sent && chat == offer->chat;
    offer->amend_due_ms = reachable ? ctx->now + LEASE_MS : 0;
    offer_save(ctx->db, offer);
    if (!reachable)
        return claim_amendment(ctx, delivery);
    const char *text = amended_text(ctx, offer, &delivery->topic, sent->text);
    offer->quoted &= delivery->topic.quote;
    delivery->offer = offer;
    delivery->amends = true;
    delivery->buttons = offer_buttons(ctx, offer);
    delivery->payload = (struct payload){.style = offer_style(offer)};
    offer_word(ctx, offer, delivery->buttons, text,
               text == sent->text ? (size_t)sent->placing.advice_bytes : 0, &delivery->payload);
    return true;
}

bool feedback_claim(const struct context *ctx, struct delivery *delivery)
{
    if (claim_amendment(ctx, delivery))
        return true;
    struct chat_order *order = table_find(
        ctx->db, ctx->arena, &chat_order_table,
        SQL("WHERE " REPLY_IS_DUE " AND topic = ?2 ORDER BY id", ctx->now, delivery->topic.name));
    if (!order)
        return false;
    order->reply_due_ms = ctx->now + LEASE_MS;
    reply_prepare(ctx, order, delivery);
    chat_order_save(ctx->db, order);
    return true;
}

/* A refusal may be a proxy's, and pass. So it is tried hourly, for a day from `since_ms`. */
static int64_t next_try_ms(const struct send_outcome *outcome, int64_t since_ms, int64_t now)
{
    if (outcome->result == SEND_OK)
        return 0;
    if (outcome->result == SEND_FAILED)
        return now + (outcome->wait_ms ? outcome->wait_ms : RETRY_MS);
    return now - since_ms < DAY_MS ? now + HOUR_MS : 0;
}

void feedback_record(const struct context *ctx, const struct delivery *delivery,
                     const struct send_outcome *outcome)
{
    int64_t since_ms = delivery->amends
                           ? later_of(delivery->offer->made_ms, delivery->offer->closed_ms)
                           : db_int(ctx->db, SQL("SELECT given_ms FROM chat_orders WHERE id = ?",
                                                 delivery->order_id));
    bool has_moved = outcome->result == SEND_CHAT_MOVED && !delivery->topic.former_chat_id;
    int64_t due_ms = has_moved ? ctx->now : next_try_ms(outcome, since_ms, ctx->now);
    explain(ctx, "%s: %s", delivery->topic.name,
            text_or(outcome->problem, delivery->amends ? "amended" : "replied"));
    db_begin(ctx->db);
    if (delivery->amends)
        db_run(ctx->db,
               SQL("UPDATE offers SET amend_due_ms = ? WHERE id = ?", due_ms, delivery->offer->id));
    else
        db_run(ctx->db, SQL("UPDATE chat_orders SET reply_due_ms = ? WHERE id = ?", due_ms,
                            delivery->order_id));
    if (!delivery->amends && outcome->result == SEND_OK)
        reply_record(ctx, delivery, outcome);
}

void feedback_tidy(const struct context *ctx, int64_t before_ms)
{
    db_run(ctx->db, SQL("DELETE FROM chat_orders WHERE given_ms < ?", before_ms));
    if (db_run(ctx->db, SQL("DELETE FROM offers WHERE iif(id < 0, made_ms < ?, id NOT IN (SELECT "
                            "id FROM messages))",
                            before_ms)))
        db_run(ctx->db, SQL("DELETE FROM buttons WHERE offer_id NOT IN (SELECT id FROM offers)"));
}
