#include "channel/ntfy_place.h"
#include "channel/services/parts.h"

#include <string.h>

enum {
    NTFY_SILENT = 2,
    NTFY_HIGH = 4,
    ACTIONS_MAX = 3,
    LABEL_MAX_BYTES = 40,
    TITLE_MAX_BYTES = 200
};
enum { HTTP_UNAUTHORIZED = 401, HTTP_FORBIDDEN = 403, HTTP_TOO_MANY = 429 };

static const struct send_outcome nameless = {
    .result = SEND_REFUSED, .problem = "its URL must end in the name of an ntfy topic"};

static struct send_outcome outcome_of(struct arena *arena, const struct topic *topic,
                                      struct response response)
{
    return outcome_with_reason(arena, topic, response.outcome,
                               json_text(arena, json_get(response.json, "error")));
}

/* The server checks its allowance before access, so any answer but a yes or a no proves nothing. */
static bool refuses_strangers(struct arena *arena, struct delivery *delivery,
                              struct ntfy_place place, struct send_outcome *outcome)
{
    const char *url =
        text_format(arena, "%s%s/json?poll=1&since=none", place.public_server, place.name);
    delivery->timeout_ms /= 2;
    struct response response =
        http_send(arena, &(struct http_request){.url = url, .timeout_ms = delivery->timeout_ms});
    *outcome = response.outcome;
    return response.status == HTTP_UNAUTHORIZED || response.status == HTTP_FORBIDDEN;
}

static struct buttons without_looks(struct arena *arena, struct buttons buttons)
{
    struct buttons rest = {0};
    LIST_EACH (button, buttons) {
        if (!verb_quotes(button->verb))
            LIST_ADD(arena, &rest, *button);
    }
    return rest;
}

static void keep_buttons(struct delivery *delivery, struct buttons kept)
{
    struct payload *payload = &delivery->payload;
    delivery->buttons = kept;
    LIST_EACH (button, kept) {
        if (button->verb == delivery->offer->advised)
            return;
    }
    payload->text = text_or(payload->text_without_buttons, payload->text);
}

/*
 * Whoever reads a button can press it, and a choice that does not fit is not offered in part. The
 * outcome is SEND_FAILED if the buttons are left out only for now.
 */
static struct send_outcome choose_buttons(struct arena *arena, struct delivery *delivery,
                                          struct ntfy_place place)
{
    struct send_outcome probe = {0};
    struct buttons others = without_looks(arena, delivery->buttons);
    if (delivery->buttons.count > ACTIONS_MAX)
        keep_buttons(delivery, others.count > ACTIONS_MAX ? (struct buttons){0} : others);
    bool has_looks = delivery->buttons.count > others.count;
    bool has_answers = delivery->buttons.count && others.count && delivery->offer->prompt;
    if ((!has_looks && !has_answers) || refuses_strangers(arena, delivery, place, &probe))
        return probe;
    if (!has_answers) {
        keep_buttons(delivery, others);
        return (struct send_outcome){0};
    }
    keep_buttons(delivery, (struct buttons){0});
    if (probe.result == SEND_OK)
        delivery_add_note(arena, delivery, "No buttons, as anyone can read this topic.");
    else
        delivery_add_note(
            arena, delivery,
            text_format(arena,
                        "No buttons%s: rouse could not check that this topic is private (%s).",
                        probe.result == SEND_FAILED ? " yet" : "", probe.problem));
    return probe;
}

static void put_actions(struct arena *arena, struct json_writer *json, struct buttons buttons,
                        const char *url)
{
    json_open_array(json, "actions");
    LIST_EACH (button, buttons) {
        json_open_object(json, NULL);
        json_put_text(json, "action", "http");
        json_put_text(json, "label", text_clip(arena, button->label, LABEL_MAX_BYTES));
        json_put_text(json, "url", url);
        json_put_text(json, "body", button->token);
        json_put_bool(json, "clear", !verb_only_looks(button->verb));
        json_close_object(json);
    }
    json_close_array(json);
}

/* The first line is the title, and is said again below only if that has not room for it. */
static void put_text(struct arena *arena, struct json_writer *json, const char *text)
{
    size_t length = strcspn(text, "\n");
    const char *rest = text + length + strspn(text + length, "\n");
    json_put_text(json, "title",
                  text_clip(arena, text_slice(arena, text, length), TITLE_MAX_BYTES));
    json_put_text(json, "message", *rest && length <= TITLE_MAX_BYTES ? rest : text);
}

/* JSON is posted to the server itself. A second message with a sequence_id replaces the first. */
static struct send_outcome send_ntfy(struct arena *arena, const struct delivery *given)
{
    struct delivery delivery = *given;
    const struct topic *topic = &delivery.topic;
    struct ntfy_place place = ntfy_place_of(arena, topic->url);
    if (!place.name)
        return nameless;
    /* A replacement is one more notification, which buttons that have lapsed are not worth. */
    if (delivery.amends && !delivery.offer->note && !delivery.buttons.count)
        return (struct send_outcome){.result = SEND_OK};
    struct send_outcome probe = choose_buttons(arena, &delivery, place);
    bool owes_buttons = probe.result == SEND_FAILED;
    if (owes_buttons && delivery.amends)
        return (struct send_outcome){.result = SEND_FAILED, .problem = probe.problem};
    struct buttons buttons = delivery.buttons;
    struct json_writer json = {0};
    json_open_object(&json, NULL);
    json_put_text(&json, "topic", place.name);
    put_text(arena, &json, delivery_text(arena, &delivery));
    json_put_int(&json, "priority", delivery.payload.loud ? NTFY_HIGH : NTFY_SILENT);
    if (buttons.count || owes_buttons || delivery.amends)
        json_put_text(&json, "sequence_id",
                      text_format(arena, "rouse-%lld-%lld", (long long)delivery.offer->id,
                                  (long long)delivery.offer->made_ms));
    if (buttons.count)
        put_actions(arena, &json, buttons, ntfy_tap_url(arena, topic));
    json_close_object(&json);
    struct response response =
        delivery_post(arena, &delivery, text_format(arena, "%s%s", place.server, place.query),
                      json_finish(arena, &json));
    if (response.outcome.result == SEND_OK && !json_is(json_get(response.json, "event"), "message"))
        return (struct send_outcome){.result = SEND_FAILED, .problem = "the answer is not ntfy's"};
    response.outcome.buttons = buttons.count;
    response.outcome.owes_buttons = owes_buttons;
    return outcome_of(arena, topic, response);
}

static const char *source_of_replies(struct arena *arena, const struct topic *topic)
{
    return text_format(arena, "ntfy replies to %s", topic->name);
}

/* Each request comes out of one small allowance, however many topics it reads. */
static bool shares_server(struct arena *arena, const struct topic *a, const struct topic *b)
{
    struct ntfy_place first = ntfy_place_of(arena, a->url), second = ntfy_place_of(arena, b->url);
    return text_equal(first.server, second.server) && text_equal(first.query, second.query) &&
           text_equal(a->token, b->token);
}

static const char *reply_topics(struct arena *arena, struct topics topics)
{
    struct strings names = {0};
    LIST_EACH (topic, topics) {
        if (!strings_contain(names, topic->reply_topic))
            LIST_ADD(arena, &names, topic->reply_topic);
    }
    return strings_join(arena, names, ",");
}

/* A stream costs one request however long it lasts. It too starts with what is in the cache. */
static struct response read_replies(struct arena *arena, const struct fetch *fetch,
                                    struct ntfy_place place)
{
    const char *url = text_format(arena, "%s%s/json%s%csince=%s", place.server,
                                  reply_topics(arena, fetch->topics), place.query,
                                  *place.query ? '&' : '?', text_or(fetch->cursor, "all"));
    struct http_request request = {.url = url,
                                   .bearer = fetch->topic.token,
                                   .timeout_ms = fetch->hold_ms,
                                   .line = fetch->line};
    struct response response;
    if (fetch->line && http_stream(arena, &request, &response))
        return response;
    request.url = text_format(arena, "%s&poll=1", url);
    request.timeout_ms = fetch->timeout_ms;
    return http_send(arena, &request);
}

static struct fetched fetch_replies(struct arena *arena, const struct fetch *fetch)
{
    const struct topic *topic = &fetch->topic;
    struct ntfy_place place = ntfy_place_of(arena, topic->url);
    if (!place.name)
        return (struct fetched){.outcome = nameless};
    struct response response = read_replies(arena, fetch, place);
    struct fetched fetched = {.outcome = outcome_of(arena, topic, response),
                              .stays_open = response.stays_open};
    if (fetched.outcome.result == SEND_OK)
        fetched.batch = ntfy_read_replies(arena, response.body);
    /* It names no wait, and polls come out of the same allowance as messages. */
    if (response.status == HTTP_TOO_MANY && !fetched.outcome.wait_ms)
        fetched.outcome.wait_ms = MINUTE_MS;
    return fetched;
}

/* ntfy takes 4095 bytes, but only 8192 for the whole JSON, in which each byte may need two. */
const struct channel ntfy_channel = {
    .max_bytes = 3900,
    .send = send_ntfy,
    .source = source_of_replies,
    .shares_source = shares_server,
    .fetch = fetch_replies,
};
