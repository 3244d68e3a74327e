#include "channel/services/telegram.h"

#include "channel/services/parts.h"
#include "channel/services/telegram_text.h"
#include "channel/verb.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define TELEGRAM_URL "https://api.telegram.org"
#define SETUP_TIMEOUT_MS (10 * SECOND_MS)

enum { GENERAL_TOPIC = 1, BUTTON_MAX_BYTES = 60, TOAST_MAX_BYTES = 200 };
enum { HTTP_SUCCESS = 200, HTTP_CONFLICT = 409 };

static bool names_missing_thread(const char *description)
{
    return description &&
           (strstr(description, "thread not found") || strstr(description, "TOPIC_CLOSED") ||
            strstr(description, "TOPIC_DELETED"));
}

static struct send_outcome telegram_outcome(struct arena *arena, const struct topic *topic,
                                            struct response response)
{
    struct send_outcome outcome = response.outcome;
    const char *description = json_text(arena, json_get(response.json, "description"));
    int64_t wait_ms =
        http_wait_ms(json_number(json_at(response.json, "parameters.retry_after"), 0));
    int64_t new_chat = json_int(json_at(response.json, "parameters.migrate_to_chat_id"), 0);
    outcome.wait_ms = wait_ms > outcome.wait_ms ? wait_ms : outcome.wait_ms;
    if (outcome.result == SEND_OK && !json_true(json_get(response.json, "ok"))) {
        outcome =
            (struct send_outcome){.result = SEND_FAILED, .problem = "the answer is not Telegram's"};
    } else if (outcome.result == SEND_REFUSED && new_chat) {
        outcome.result = SEND_CHAT_MOVED;
        outcome.new_chat_id = text_format(arena, "%lld", (long long)new_chat);
    } else if (outcome.result == SEND_REFUSED && names_missing_thread(description)) {
        outcome.result = SEND_NO_THREAD;
    }
    return outcome_with_reason(arena, topic, outcome, description);
}

/* The request lacks only its URL. */
static struct response telegram_request(struct arena *arena, const struct topic *topic,
                                        const char *method, struct http_request request)
{
    const char *api = text_or(topic->api_url, TELEGRAM_URL);
    if (strpbrk(topic->token, "/?#%"))
        return (struct response){.outcome = {.result = SEND_REFUSED,
                                             .problem = "its token is not a Telegram bot token"}};
    request.url = text_format(arena, "%s%sbot%s/%s", api, text_ends(api, "/") ? "" : "/",
                              topic->token, method);
    struct response response = http_send(arena, &request);
    response.outcome = telegram_outcome(arena, topic, response);
    return response;
}

static struct response telegram_call(struct arena *arena, const struct topic *topic,
                                     const char *method, const char *json, int64_t timeout_ms)
{
    return telegram_request(arena, topic, method,
                            (struct http_request){.json = json, .timeout_ms = timeout_ms});
}

static void put_chat(struct json_writer *json, const char *chat)
{
    int64_t number;
    if (text_to_int(chat, &number))
        json_put_int(json, "chat_id", number);
    else
        json_put_text(json, "chat_id", chat);
}

static bool share_row(const struct button *left, const struct button *right)
{
    return verb_quotes(left->verb) && verb_quotes(right->verb) && left->verb != right->verb;
}

/* One to a row, so that no label is cut and no thumb meets the wrong one. Looks may share one. */
static void put_buttons(struct arena *arena, struct json_writer *json, struct buttons buttons)
{
    json_open_object(json, "reply_markup");
    json_open_array(json, "inline_keyboard");
    LIST_EACH (button, buttons) {
        bool starts_row = button == buttons.items || !share_row(button - 1, button);
        bool ends_row =
            button + 1 == buttons.items + buttons.count || !share_row(button, button + 1);
        if (starts_row)
            json_open_array(json, NULL);
        json_open_object(json, NULL);
        json_put_text(json, "text", text_clip(arena, button->label, BUTTON_MAX_BYTES));
        json_put_text(json, "callback_data", button->token);
        json_close_object(json);
        if (ends_row)
            json_close_array(json);
    }
    json_close_array(json);
    json_close_object(json);
}

static void put_placing(struct json_writer *json, const struct delivery *delivery)
{
    /* General is refused by its number, and reached by giving none. */
    if (delivery->topic.thread_id > GENERAL_TOPIC)
        json_put_int(json, "message_thread_id", delivery->topic.thread_id);
    json_put_bool(json, "disable_notification", !delivery->payload.loud);
    if (!delivery->reply_to)
        return;
    json_open_object(json, "reply_parameters");
    json_put_int(json, "message_id", delivery->reply_to);
    json_put_bool(json, "allow_sending_without_reply", true);
    json_close_object(json);
}

/* It has been made already, or the owner has deleted the message. */
static bool needs_no_edit(const char *problem)
{
    return strstr(problem, "is not modified") || strstr(problem, "message to edit not found");
}

static struct send_outcome post(struct arena *arena, const struct delivery *delivery)
{
    const struct payload *payload = &delivery->payload;
    struct telegram_text text = telegram_text_of(arena, delivery_text(arena, delivery), payload);
    struct http_request request = {.timeout_ms = delivery->timeout_ms};
    const char *method = delivery->amends ? "editMessageText" : "sendMessage";
    struct json_writer json = {0};
    json_open_object(&json, NULL);
    put_chat(&json, delivery->topic.chat_id);
    if (delivery->amends)
        json_put_int(&json, "message_id", delivery->offer->post_id);
    else
        put_placing(&json, delivery);
    if (payload->file.text) {
        method = "sendDocument";
        request.upload = (struct upload){"document", payload->file.name, payload->file.text};
        json_put_text(&json, "caption", text.text);
        telegram_put_entities(&json, "caption_entities", &text);
    } else {
        json_put_text(&json, "text", text.text);
        telegram_put_entities(&json, "entities", &text);
        json_put_raw(&json, "link_preview_options", "{\"is_disabled\":true}");
    }
    if (delivery->buttons.count || delivery->amends)
        put_buttons(arena, &json, delivery->buttons);
    else if (delivery->offer && delivery->offer->place)
        json_put_raw(&json, "reply_markup", "{\"force_reply\":true}");
    json_close_object(&json);
    request.json = json_finish(arena, &json);
    struct response response = telegram_request(arena, &delivery->topic, method, request);
    if (delivery->amends && needs_no_edit(text_or(response.outcome.problem, "")))
        return (struct send_outcome){.result = SEND_OK};
    response.outcome.post_id = json_int(json_at(response.json, "result.message_id"), 0);
    response.outcome.buttons = delivery->buttons.count;
    return response.outcome;
}

/* Another topic's messages fall back to the lifeline. Its own, and replies, have only General. */
static struct send_outcome send_telegram(struct arena *arena, const struct delivery *given)
{
    int64_t deadline = deadline_in(given->timeout_ms);
    struct send_outcome outcome = post(arena, given);
    bool has_no_fallback = text_equal(given->topic.name, LIFELINE) || given->order_id;
    bool is_placed = !given->amends && given->topic.thread_id > GENERAL_TOPIC;
    if (outcome.result != SEND_NO_THREAD || !has_no_fallback || !is_placed)
        return outcome;
    struct delivery delivery = *given;
    delivery.topic.thread_id = delivery.reply_to = 0;
    delivery.timeout_ms = deadline_left(deadline) + 1;
    delivery_add_note(arena, &delivery,
                      "This was meant for a forum topic that is closed or deleted.");
    return post(arena, &delivery);
}

/* A token starts with the bot's own number, which is public. */
static const char *source_of_bot(struct arena *arena, const struct topic *topic)
{
    size_t digits = strspn(topic->token, "0123456789");
    return text_format(arena, "telegram bot %.*s", topic->token[digits] == ':' ? (int)digits : 0,
                       topic->token);
}

static const char *bot_name(struct arena *arena, const struct topic *topic, int64_t timeout_ms,
                            struct send_outcome *outcome)
{
    struct response response = telegram_call(arena, topic, "getMe", "{}", timeout_ms);
    const char *name = json_text(arena, json_at(response.json, "result.username"));
    *outcome = response.outcome;
    if (!name && outcome->result == SEND_OK)
        *outcome = (struct send_outcome){.result = SEND_FAILED, .problem = "the bot has no name"};
    return name;
}

/* A bot that is a group's admin gets all that is said there, to whomever. */
static void drop_what_is_for_others(struct arena *arena, const struct topic *topic,
                                    int64_t deadline, struct fetched *fetched)
{
    const char *name = NULL;
    LIST_EACH (typed, fetched->batch) {
        if (typed->kind != INCOMING_TEXT)
            continue;
        const char *addressee = slash_read(arena, typed->text).bot;
        if (typed->reply_to_user != strtoll(topic->token, NULL, 10))
            typed->reply_to = 0;
        if (addressee && !name &&
            !(name = bot_name(arena, topic, deadline_left(deadline) + 1, &fetched->outcome))) {
            fetched->batch = (struct batch){0};
            return;
        }
        if (addressee && strcasecmp(addressee, name) != 0)
            typed->kind = INCOMING_OTHER;
    }
}

/* The filter goes with every request, as Telegram keeps the last one that anybody sent. */
static struct fetched fetch_updates(struct arena *arena, const struct fetch *fetch)
{
    struct json_writer json = {0};
    int64_t offset = 0, deadline = deadline_in(fetch->timeout_ms);
    json_open_object(&json, NULL);
    if (fetch->cursor && text_to_int(fetch->cursor, &offset))
        json_put_int(&json, "offset", offset);
    json_put_int(&json, "timeout", fetch->hold_ms / SECOND_MS);
    json_put_strings(&json, "allowed_updates", STRINGS(arena, "message", "callback_query"));
    json_close_object(&json);
    struct http_request request = {
        .json = json_finish(arena, &json), .timeout_ms = fetch->timeout_ms, .line = fetch->line};
    struct response response = telegram_request(arena, &fetch->topic, "getUpdates", request);
    struct fetched fetched = {.outcome = response.outcome};
    const char *problem = text_or(response.outcome.problem, "");
    if (response.status == HTTP_SUCCESS &&
        telegram_read_updates(arena, response.body, offset, &fetched.batch))
        fetched.outcome = (struct send_outcome){.result = SEND_OK};
    else if (response.status == HTTP_CONFLICT)
        fetched.conflict = strstr(problem, "webhook") ? CONFLICT_WEBHOOK : CONFLICT_POLLER;
    drop_what_is_for_others(arena, &fetch->topic, deadline, &fetched);
    return fetched;
}

/* Telegram refuses this some 15 s after the tap. The edit of the message is what counts. */
static void acknowledge_tap(struct arena *arena, const struct topic *topic, const char *tap_id,
                            const char *text, int64_t timeout_ms)
{
    struct json_writer json = {0};
    json_open_object(&json, NULL);
    json_put_text(&json, "callback_query_id", tap_id);
    json_put_text(&json, "text", channel_fit(arena, text, TOAST_MAX_BYTES, NULL));
    json_close_object(&json);
    telegram_call(arena, topic, "answerCallbackQuery", json_finish(arena, &json), timeout_ms);
}

/* The mark describes the one command of a menu in Interlingue, which no app of Telegram's speaks.
 */
#define MARK_LANGUAGE "ie"
#define MARK_COMMAND "rouse"

static struct send_outcome read_mark(struct arena *arena, const struct topic *topic,
                                     const char **mark, int64_t timeout_ms)
{
    struct response response = telegram_call(
        arena, topic, "getMyCommands", "{\"language_code\":\"" MARK_LANGUAGE "\"}", timeout_ms);
    struct json command = json_first(json_get(response.json, "result"));
    *mark = json_is(json_get(command, "command"), MARK_COMMAND)
                ? json_text(arena, json_get(command, "description"))
                : NULL;
    return response.outcome;
}

static void put_command(struct json_writer *json, const char *name, const char *description)
{
    json_open_object(json, NULL);
    json_put_text(json, "command", name);
    json_put_text(json, "description", description);
    json_close_object(json);
}

static struct send_outcome write_mark(struct arena *arena, const struct topic *topic,
                                      const char *mark, int64_t timeout_ms)
{
    struct json_writer json = {0};
    json_open_object(&json, NULL);
    json_put_text(&json, "language_code", MARK_LANGUAGE);
    json_open_array(&json, "commands");
    put_command(&json, MARK_COMMAND, mark);
    json_close_array(&json);
    json_close_object(&json);
    return telegram_call(arena, topic, "setMyCommands", json_finish(arena, &json), timeout_ms)
        .outcome;
}

const char *telegram_bot_name(struct arena *arena, const struct topic *topic, struct error *err)
{
    struct send_outcome outcome;
    const char *name = bot_name(arena, topic, SETUP_TIMEOUT_MS, &outcome);
    if (!name)
        error_set(err, EX_UNAVAILABLE, "Telegram: %s", outcome.problem);
    return name;
}

static struct send_outcome set_menu(struct arena *arena, const struct topic *topic,
                                    int64_t timeout_ms)
{
    struct json_writer json = {0};
    json_open_object(&json, NULL);
    json_open_array(&json, "commands");
    for (const struct slash_command *command = slash_commands; command->help; command++)
        put_command(&json, slash_name(command->verb), command->help);
    json_close_array(&json);
    json_open_object(&json, "scope");
    json_put_text(&json, "type", "chat");
    put_chat(&json, topic->chat_id);
    json_close_object(&json);
    json_close_object(&json);
    return telegram_call(arena, topic, "setMyCommands", json_finish(arena, &json), timeout_ms)
        .outcome;
}

/* A character is never more UTF-16 units than it is bytes, so this limit holds in either. */
const struct channel telegram_channel = {
    .max_bytes = 4096,
    .takes_files = true,
    .gap_ms = SECOND_MS,
    .send = send_telegram,
    .source = source_of_bot,
    .fetch = fetch_updates,
    .read_mark = read_mark,
    .write_mark = write_mark,
    .set_menu = set_menu,
    .acknowledge = acknowledge_tap,
};
