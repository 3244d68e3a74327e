#include "channel/offer.h"

#include "host/gauge.h"
#include "session/name.h"
#include "session/reach.h"
#include "words/finish.h"
#include "words/question.h"

#include <string.h>

enum { BUTTON_TOKEN_DIGITS = 32, PROMPT_PARTS_MAX = 24 };

static const char *const state_names[] = {"open", "taken", "closed", NULL};

static const struct field offer_fields[] = {
    FIELD(struct offer, id),
    FIELD(struct offer, made_ms),
    FIELD(struct offer, session_id),
    FIELD(struct offer, names_others),
    FIELD(struct offer, incident_id),
    FIELD(struct offer, step),
    FIELD(struct offer, finished_ms),
    FIELD(struct offer, prompt),
    RECORD_FIELD(struct offer, asking, &asking_shape),
    FIELD(struct offer, whole),
    FIELD(struct offer, topic),
    FIELD(struct offer, quoted),
    FIELD(struct offer, sends),
    FIELD(struct offer, sent_ms),
    FIELD(struct offer, chat),
    FIELD(struct offer, post_id),
    ENUM_FIELD(struct offer, state, state_names),
    FIELD(struct offer, closed_ms),
    FIELD(struct offer, note),
    FIELD(struct offer, amend_due_ms),
    FIELD(struct offer, place),
    FIELD(struct offer, has_only_shortcuts),
    FIELD(struct offer, in_parts),
    FIELD(struct offer, earlier_posts),
    FIELD(struct offer, unquoted_note),
    ENUM_FIELD(struct offer, advised, verb_names),
};
const struct table offer_table = {"offers", SHAPE(struct offer, offer_fields)};

static const struct field button_fields[] = {
    FIELD(struct button, id),     FIELD(struct button, offer_id),
    FIELD(struct button, token),  ENUM_FIELD(struct button, verb, verb_names),
    FIELD(struct button, label),  FIELD(struct button, words),
    FIELD(struct button, target),
};
static const struct table button_table = {"buttons", SHAPE(struct button, button_fields)};

bool button_is_shortcut(const struct button *button)
{
    return button->target || verb_only_looks(button->verb);
}

struct offer *offer_load(const struct context *ctx, int64_t id)
{
    return table_find(ctx->db, ctx->arena, &offer_table, SQL("WHERE id = ?", id));
}

const struct button *button_find(const struct context *ctx, const char *token)
{
    return table_find(ctx->db, ctx->arena, &button_table, SQL("WHERE token = ?", token));
}

struct offers offers_where(const struct context *ctx, struct sql where)
{
    struct offers offers = {0};
    TABLE_LIST(ctx->db, ctx->arena, &offer_table, where, &offers);
    return offers;
}

void offer_save(struct db *db, struct offer *offer)
{
    db_begin(db);
    table_save(db, &offer_table, offer);
}

/* Making one */

static void add(struct arena *arena, struct buttons *buttons, enum verb verb, const char *label)
{
    LIST_ADD(arena, buttons, (struct button){.verb = verb, .label = label});
}

void buttons_add_look(struct arena *arena, struct buttons *buttons, const struct session *session,
                      enum verb look)
{
    const struct {
        const char *label;
        bool is_there;
    } looks[] = {[VERB_LAST] = {"Last reply", session->transcript.reply_ms != 0},
                 [VERB_SCREEN] = {"Screen", session->alive && session_pane(session)->socket},
                 [VERB_DIFF] = {"Diff", session->checkout.repository != NULL}};
    if (looks[look].is_there)
        LIST_ADD(arena, buttons,
                 (struct button){.verb = look, .label = looks[look].label, .target = session->id});
}

/* One tap can answer only a single question that takes a single option. */
static struct buttons prompt_buttons(struct arena *arena, const struct asking *asking)
{
    const struct asked_question *question = asking->questions;
    struct buttons buttons = {0};
    if (asking->obstacle)
        return buttons;
    if (asking->kind != ASKING_QUESTION) {
        add(arena, &buttons, VERB_ALLOW, "Allow once");
        add(arena, &buttons, VERB_DENY, "Deny");
    } else if (asking_questions(asking) == 1 && !question->multiple) {
        LIST_EACH (option, question->options) {
            add(arena, &buttons, VERB_CHOOSE, text_one_line(arena, *option));
            buttons.items[buttons.count - 1].words = text_format(arena, "#%zu", buttons.count);
        }
    }
    return buttons;
}

static bool wake_would_help(const struct standing *it, const struct context *ctx)
{
    enum help help = it->move.help;
    if (!queue_is_armed(&ctx->config) || it->control.paused_ms)
        return false;
    bool is_advised = help == HELP_WAKE || help == HELP_MEND_AND_WAKE || help == HELP_REQUEUE;
    bool can_restart = it->move.reason == MOVE_DIED && !reach_restart_bar(it->session).kind;
    bool is_due_later = it->move.reason == MOVE_QUEUED && it->move.at_ms > ctx->now;
    return is_advised || can_restart || is_due_later;
}

static struct buttons stop_buttons(const struct context *ctx, struct standings told)
{
    struct buttons buttons = {0};
    const struct standing *first = told.items;
    size_t open = 0, to_wake = 0, to_restore = 0;
    LIST_EACH (it, told) {
        open += !it->incident.ended_ms;
        to_wake += it->move.help == HELP_MEND_AND_WAKE;
        to_restore += it->restorable && it->move.whose != HAND_ROUSE;
    }
    if (to_restore) {
        add(ctx->arena, &buttons, VERB_RESTORE, "Restore");
        return buttons;
    }
    if (told.count > 1 && to_wake && to_wake == open)
        add(ctx->arena, &buttons, VERB_WAKE, "Wake all");
    if (told.count != 1 || !open)
        return buttons;
    if (wake_would_help(first, ctx))
        add(ctx->arena, &buttons, VERB_WAKE, "Wake now");
    if (first->move.help == HELP_INTERRUPT)
        add(ctx->arena, &buttons, VERB_INTERRUPT, "Interrupt and carry on");
    if (first->move.help == HELP_STOP_TURN)
        add(ctx->arena, &buttons, VERB_STOP_TURN, "Interrupt");
    if (first->move.help == HELP_UNPAUSE)
        add(ctx->arena, &buttons, VERB_RESUME, "Lift the pause");
    if (first->move.reason != MOVE_STOPPED && first->move.reason != MOVE_PROMPT)
        add(ctx->arena, &buttons, VERB_STOP, "Stop: leave it alone");
    return buttons;
}

/* What would let the owner judge it from afar. `stop` is NULL for work that has finished. */
static void add_looks(const struct context *ctx, struct buttons *buttons, const char *session_id,
                      const struct standing *stop)
{
    const struct session *session = session_load(ctx->db, ctx->arena, session_id);
    if (!session)
        return;
    if (!stop) {
        buttons_add_look(ctx->arena, buttons, session, VERB_LAST);
        buttons_add_look(ctx->arena, buttons, session, VERB_DIFF);
    } else if (stop->move.help == HELP_VISIT || stop->move.help == HELP_INTERRUPT ||
               stop->move.help == HELP_STOP_TURN) {
        buttons_add_look(ctx->arena, buttons, session, VERB_SCREEN);
    }
}

/* The finish for which the session waits to be told to go on, or NULL. */
static const struct finish *unfinished_work(const struct context *ctx, const char *session_id)
{
    const struct session *session = session_load(ctx->db, ctx->arena, session_id);
    const struct finish *finish = finish_load(ctx->db, ctx->arena, session_id);
    bool waits = session && finish && finish_awaits_owner(finish, session);
    return waits && finish_can_be_continued(finish, session) ? finish : NULL;
}

void offer_open(const struct context *ctx, struct offer *offer, struct buttons buttons)
{
    db_begin(ctx->db);
    if (!offer->id)
        offer->id = db_int(ctx->db, SQL("SELECT coalesce(min(min(id), 0), 0) FROM offers")) - 1;
    offer->made_ms = ctx->now;
    offer->state = offer->prompt || buttons.count ? OFFER_OPEN : OFFER_CLOSED;
    offer->has_only_shortcuts = !offer->prompt;
    LIST_EACH (button, buttons) {
        offer->has_only_shortcuts &= button_is_shortcut(button);
        button->offer_id = offer->id;
        button->token = random_hex(ctx->arena, BUTTON_TOKEN_DIGITS);
    }
    offer_save(ctx->db, offer);
    LIST_EACH (button, buttons)
        table_save(ctx->db, &button_table, button);
}

void offer_use_up(struct db *db, int64_t id)
{
    db_begin(db);
    db_run(db, SQL("UPDATE buttons SET words = NULL WHERE offer_id = ? AND target NOT NULL", id));
}

static enum verb verb_for(enum help help)
{
    static const enum verb verbs[] = {
        [HELP_UNPAUSE] = VERB_RESUME,      [HELP_WAKE] = VERB_WAKE,
        [HELP_INTERRUPT] = VERB_INTERRUPT, [HELP_STOP_TURN] = VERB_STOP_TURN,
        [HELP_MEND_AND_WAKE] = VERB_WAKE,  [HELP_REQUEUE] = VERB_WAKE,
        [HELP_STOP] = VERB_STOP,           [HELP_VISIT] = VERB_SCREEN,
        [HELP_RESTORE] = VERB_RESTORE,     [HELP_RESUME_BY_HAND] = VERB_WAKE,
        [HELP_SEE_QUEUE] = VERB_HELP};
    return verbs[help];
}

/* The advice on several stops is to look at each, unless only a terminal can help them all. */
static enum verb verb_for_several(struct standings told, struct buttons buttons)
{
    if (buttons.count)
        return buttons.items->verb;
    LIST_EACH (it, told) {
        if (verb_for(it->move.help) != VERB_HELP || it->move.help == HELP_ANSWER)
            return VERB_SESSIONS;
    }
    return VERB_HELP;
}

static enum verb advised_verb(const struct offer *offer, struct standings told,
                              struct buttons buttons)
{
    if (offer->prompt && offer->asking.obstacle)
        return VERB_SCREEN;
    if (offer->prompt)
        return offer->asking.kind == ASKING_QUESTION ? VERB_CHOOSE : VERB_ALLOW;
    if (told.count > 1)
        return verb_for_several(told, buttons);
    if (told.count == 1)
        return told.items->restorable ? VERB_RESTORE : verb_for(told.items->move.help);
    if (offer->finished_ms)
        return VERB_SAY;
    return offer->session_id ? VERB_LAST : VERB_SESSIONS;
}

void offer_make(const struct context *ctx, const struct message *message, struct standings told,
                const char *session_id, bool is_mixed)
{
    if (!topic_takes_orders(config_topic(&ctx->config, message->topic)))
        return;
    struct offer offer = {.id = message->id, .session_id = session_id};
    struct standings open = {0};
    LIST_EACH (it, told) {
        if (!it->incident.ended_ms || it->restorable)
            LIST_ADD(ctx->arena, &open, *it);
    }
    /* Good news that goes along with one stop leaves that stop its buttons. */
    offer.names_others = open.count == 1 && told.count > 1;
    told = offer.names_others ? open : told;
    const struct incident *incident = told.count == 1 ? &told.items->incident : NULL;
    const struct asking *asking = incident ? incident_asking(incident) : NULL;
    if (incident) {
        offer.session_id = incident->session_id;
        offer.incident_id = incident->id;
        offer.step = incident->step;
    }
    if (asking) {
        offer.prompt = asking->id;
        offer.asking = *asking;
        offer.whole = strings_contain(message->placing.prompts,
                                      prompt_key(ctx->arena, offer.session_id, asking->id));
    }
    struct buttons buttons = asking ? prompt_buttons(ctx->arena, asking) : stop_buttons(ctx, told);
    const struct finish *finish = told.count ? NULL : unfinished_work(ctx, session_id);
    if (finish && !ctx->config.remote_dry_run) {
        offer.finished_ms = finish->work.ended_ms;
        LIST_ADD(ctx->arena, &buttons,
                 (struct button){.verb = VERB_SAY, .label = "Continue", .words = CONTINUE_LINE});
    }
    if (message->placing.advice_bytes && !is_mixed)
        offer.advised = advised_verb(&offer, told, buttons);
    if (offer.advised == VERB_SESSIONS)
        add(ctx->arena, &buttons, VERB_SESSIONS, "Sessions");
    if (offer.session_id && !offer.names_others)
        add_looks(ctx, &buttons, offer.session_id, told.items);
    offer_open(ctx, &offer, buttons);
}

/* Sending one */

void offer_address(struct offer *offer, const struct topic *topic)
{
    int64_t chat = 0;
    if (!topic->chat_id || !text_to_int(topic->chat_id, &chat))
        chat = 0;
    if (!text_equal(offer->topic, topic->name) || offer->chat != chat)
        offer->earlier_posts = (struct strings){0};
    offer->topic = topic->name;
    offer->chat = chat;
    offer->quoted = topic->quote;
}

struct strings offer_prompt_parts(const struct context *ctx, const struct offer *offer)
{
    struct arena *arena = ctx->arena;
    const char *text = offer->prompt && offer->quoted ? question_text(ctx, &offer->asking) : NULL;
    bool fits = true;
    if (text)
        passage_marked(arena, text, QUESTION_MESSAGE_BYTES, &fits);
    if (fits)
        return (struct strings){0};
    const char *words =
        (offer->state == OFFER_OPEN ? question_words : question_past_words)(arena, &offer->asking);
    struct strings parts = passage_parts(
        arena,
        text_format(arena, "%s %s.", session_name_of(ctx, offer->session_id, "A session"), words),
        text);
    const char **last = &parts.items[parts.count - 1];
    *last = text_format(arena, "%s\n— on %s", *last, host_name(arena));
    return parts.count <= PROMPT_PARTS_MAX ? parts : (struct strings){0};
}

const char *offer_next_part(struct offer *offer, struct strings parts, bool *more_follows)
{
    size_t delivered = offer->earlier_posts.count;
    *more_follows = delivered + 1 < parts.count;
    offer->sends += !*more_follows;
    return parts.items[*more_follows ? delivered : parts.count - 1];
}

void offer_note_part(const struct context *ctx, struct offer *offer, int64_t post_id)
{
    LIST_ADD(ctx->arena, &offer->earlier_posts,
             text_format(ctx->arena, "%lld", (long long)post_id));
}

enum passage_style offer_style(const struct offer *offer)
{
    if (offer->asking.kind == ASKING_PLAN)
        return PASSAGE_PROSE;
    return offer->asking.permit == PERMIT_EDIT ? PASSAGE_DIFF : PASSAGE_AS_MARKED;
}

/* How one stands */

bool offer_stands(const struct context *ctx, const struct offer *offer)
{
    if (offer->prompt) {
        const struct session *session = session_load(ctx->db, ctx->arena, offer->session_id);
        return session && session_asking(session) && text_equal(session->asking.id, offer->prompt);
    }
    if (offer->finished_ms) {
        const struct finish *finish = unfinished_work(ctx, offer->session_id);
        return finish && finish->work.ended_ms == offer->finished_ms;
    }
    if (db_int(ctx->db,
               SQL("SELECT 1 FROM buttons WHERE offer_id = ? AND verb = 'restore'", offer->id)))
        return sessions_lost(ctx->db, ctx->arena).count > 0;
    if (offer->incident_id)
        return db_int(ctx->db,
                      SQL("SELECT 1 FROM incidents WHERE id = ? AND step = ? AND ended_ms = 0",
                          offer->incident_id, offer->step));
    return db_int(ctx->db,
                  SQL("SELECT 1 FROM messages m, json_each(m.incidents) label, incidents i WHERE "
                      "m.id = ? AND i.id = substr(label.value, 2) AND i.ended_ms = 0",
                      offer->id));
}

bool offer_is_left_behind(const struct context *ctx, const struct offer *offer)
{
    return db_int(ctx->db, SQL("SELECT 1 FROM retries WHERE topic = ? AND old_chat_id = ? || ''",
                               offer->topic, offer->chat));
}

bool offer_may_stop(const struct context *ctx, const struct offer *offer)
{
    const struct incident *latest = incident_latest(ctx->db, ctx->arena, offer->session_id);
    return latest && (!latest->ended_ms || latest->ending == ENDING_RESUMED);
}

/* Nobody agrees to what they were not shown. Declining needs no such care. */
static bool may_be_given(const struct offer *offer, enum verb verb)
{
    if (verb == VERB_ALLOW)
        return offer->quoted && offer->whole;
    return offer->quoted || (verb != VERB_CHOOSE && verb != VERB_WRITE);
}

const char *look_refusal(const struct context *ctx, const struct topic *topic, enum verb verb)
{
    if (!topic || !topic->quote)
        return "this chat may not be shown a session's words. `rouse setup --quote` allows that";
    return verb != VERB_LAST && ctx->config.remote_dry_run ? guard_words(GUARD_REMOTE_OFF) : NULL;
}

struct buttons offer_buttons(const struct context *ctx, const struct offer *offer)
{
    struct buttons all = {0}, shown = {0};
    if (offer->state == OFFER_OPEN)
        TABLE_LIST(ctx->db, ctx->arena, &button_table,
                   SQL("WHERE offer_id = ? ORDER BY id", offer->id), &all);
    LIST_EACH (button, all) {
        bool is_in_vain = verb_quotes(button->verb) &&
                          look_refusal(ctx, config_topic(&ctx->config, offer->topic), button->verb);
        /* Its reply is buttons, which only a chat gets. */
        is_in_vain |= button->verb == VERB_SESSIONS && !offer->chat;
        if (may_be_given(offer, button->verb) && !is_in_vain)
            LIST_ADD(ctx->arena, &shown, *button);
    }
    return shown;
}

static const char *why_not_shown(const struct offer *offer)
{
    return offer->quoted ? "Not all of it could be shown, so it can only be declined from here."
                         : "This topic may not quote it, so it can only be declined from here.";
}

static const char *how_to_answer(const struct context *ctx, const struct offer *offer)
{
    const struct asking *asking = &offer->asking;
    bool question = asking->kind == ASKING_QUESTION;
    if (offer->advised == VERB_LAST && offer->chat && !ctx->config.remote_dry_run)
        return "Reply to this message to write to it.";
    if (!offer->prompt || asking->obstacle || offer->state != OFFER_OPEN)
        return NULL;
    if (!may_be_given(offer, question ? VERB_CHOOSE : VERB_ALLOW))
        return why_not_shown(offer);
    if (ctx->config.remote_dry_run)
        return "An answer from here counts only after `rouse arm remote`.";
    if (!offer->chat)
        return NULL;
    if (!question)
        return "Tap, or reply “yes”, “no”, or “no, ” and what to do instead.";
    if (asking_questions(asking) > 1)
        return "Reply with a line for each question: the number of its option.";
    return asking->questions->multiple
               ? "Reply with the numbers, as in “1,3”, or in your own words."
               : "Tap, or reply in your own words.";
}

const char *offer_note(const struct context *ctx, const struct offer *offer)
{
    const struct topic *topic = config_topic(&ctx->config, text_or(offer->topic, ""));
    return topic && topic->quote ? offer->note : offer->unquoted_note;
}

static bool replaces_advice(const struct context *ctx, const struct offer *offer,
                            struct buttons buttons)
{
    if (offer->advised == VERB_HELP || (verb_answers(offer->advised) && ctx->config.remote_dry_run))
        return false;
    /* Any question can be answered by a reply. */
    bool is_replaced = offer->state != OFFER_OPEN ||
                       (offer->advised == VERB_CHOOSE && offer->chat && offer->quoted);
    LIST_EACH (button, buttons)
        is_replaced |= button->verb == offer->advised;
    return is_replaced;
}

void offer_word(const struct context *ctx, const struct offer *offer, struct buttons buttons,
                const char *text, size_t advice_bytes, struct payload *payload)
{
    const char *ending = text_or(offer_note(ctx, offer), how_to_answer(ctx, offer));
    size_t length = strlen(text);
    if (advice_bytes < length && replaces_advice(ctx, offer, buttons))
        length -= advice_bytes;
    ending = ending ? text_format(ctx->arena, "\n\n%s", ending) : "";
    payload->text = text_format(ctx->arena, "%.*s%s", (int)length, text, ending);
    payload->text_without_buttons = text_format(ctx->arena, "%s%s", text, ending);
}

struct meaning offer_read_reply(struct arena *arena, const struct offer *offer, const char *text)
{
    struct meaning meaning = meaning_of_yes_or_no(arena, text);
    struct answer answer;
    struct error unclear;
    if (offer->asking.kind == ASKING_QUESTION) {
        if (answer_parse(arena, &offer->asking, text_split(arena, text, '\n'), NULL, &answer,
                         &unclear))
            meaning = answer.kind == ANSWER_NO
                          ? (struct meaning){.verb = VERB_DENY}
                          : (struct meaning){.verb = VERB_CHOOSE, .text = text};
        else if (asking_questions(&offer->asking) == 1)
            meaning = (struct meaning){.verb = VERB_WRITE, .text = text};
        else if (meaning.verb != VERB_DENY)
            meaning =
                (struct meaning){.verb = VERB_CHOOSE,
                                 .refusal = text_format(arena, "Not done: %s.", unclear.message)};
    }
    if (offer->asking.obstacle)
        meaning.refusal = text_format(arena, "This has to be answered at its terminal: %s.",
                                      question_obstacle(arena, &offer->asking));
    else if (!meaning.refusal && !may_be_given(offer, meaning.verb))
        meaning.refusal = why_not_shown(offer);
    return meaning;
}
