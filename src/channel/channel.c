#include "channel/channel.h"

#include "base/secrets.h"
#include "channel/services/parts.h"
#include "config/secret.h"

#include <string.h>

enum { SAID_MAX_BYTES = 200 };

#define ELLIPSIS "…"

struct send_outcome outcome_of_error(struct arena *arena, enum send_result result,
                                     const struct error *err)
{
    return (struct send_outcome){.result = result, .problem = text_one_line(arena, err->message)};
}

static const char *escaped_start(struct arena *arena, const char *text, size_t max_bytes,
                                 const char *(*escape)(struct arena *, char))
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    size_t cut = 0;
    for (const char *at = text_valid(arena, text); *at; at++) {
        size_t length = (size_t)sqlite3_str_length(out);
        bool starts_character = ((unsigned char)*at & 0xc0) != 0x80;
        if (starts_character && length + strlen(ELLIPSIS) <= max_bytes)
            cut = length;
        const char *escaped = escape ? escape(arena, *at) : NULL;
        sqlite3_str_append(out, escaped ? escaped : at, escaped ? (int)strlen(escaped) : 1);
    }
    const char *whole = text_finish(arena, out);
    return strlen(whole) <= max_bytes ? whole
                                      : text_format(arena, "%.*s" ELLIPSIS, (int)cut, whole);
}

const char *channel_fit(struct arena *arena, const char *text, size_t max_bytes,
                        const char *(*escape)(struct arena *, char))
{
    const char *last_line = strrchr(text, '\n');
    const char *end = last_line ? escaped_start(arena, last_line, SIZE_MAX, escape) : NULL;
    if (!end || strlen(end) > max_bytes / 2)
        return escaped_start(arena, text, max_bytes, escape);
    const char *rest = text_format(arena, "%.*s", (int)(last_line - text), text);
    return text_format(arena, "%s%s", escaped_start(arena, rest, max_bytes - strlen(end), escape),
                       end);
}

struct send_outcome outcome_with_reason(struct arena *arena, const struct topic *topic,
                                        struct send_outcome outcome, const char *said)
{
    if (outcome.result == SEND_OK || !said || !*said)
        return outcome;
    struct strings secrets = STRINGS(arena, text_or(topic->url, ""), text_or(topic->token, ""));
    for (size_t i = 1; i < topic->argv.count; i++)
        LIST_ADD(arena, &secrets, topic->argv.items[i]);
    said = secrets_remove(arena, text_one_line(arena, said), secrets);
    outcome.problem =
        text_format(arena, "%s: %s", outcome.problem, text_clip(arena, said, SAID_MAX_BYTES));
    return outcome;
}

enum { HTTP_NOT_FOUND = 404, HTTP_GONE = 410 };

const char *delivery_text(struct arena *arena, const struct delivery *delivery)
{
    const struct channel *channel = channel_of(delivery->topic.type);
    return channel_fit(arena, delivery->payload.text, channel->max_bytes, channel->escape);
}

void delivery_add_note(struct arena *arena, struct delivery *delivery, const char *note)
{
    const struct channel *channel = channel_of(delivery->topic.type);
    const char *longer = text_format(arena, "%s\n\n%s", delivery->payload.text, note);
    if (strlen(escaped_start(arena, longer, SIZE_MAX, channel->escape)) <= channel->max_bytes)
        delivery->payload.text = longer;
}

struct response delivery_post(struct arena *arena, const struct delivery *delivery, const char *url,
                              const char *json)
{
    return http_send(arena, &(struct http_request){.url = url,
                                                   .bearer = delivery->topic.token,
                                                   .json = json,
                                                   .timeout_ms = delivery->timeout_ms});
}

struct send_outcome outcome_of_hook(struct arena *arena, const struct delivery *delivery,
                                    struct response response, const char *said)
{
    if (response.status == HTTP_NOT_FOUND || response.status == HTTP_GONE)
        response.outcome.result = SEND_GONE;
    return outcome_with_reason(arena, &delivery->topic, response.outcome, said);
}

#define DECLARATION(id, name, address) extern const struct channel name##_channel;
EACH_CHANNEL(DECLARATION)

const struct channel *channel_of(enum topic_type type)
{
#define ROW(id, name, address) &name##_channel,
    static const struct channel *const channels[] = {EACH_CHANNEL(ROW)};
    return channels[type];
}

bool channel_read_secrets(struct arena *arena, struct topic *topic, struct error *err)
{
    return secret_read(arena, topic->url, topic->url_file, &topic->url, err) &&
           secret_read(arena, topic->token, topic->token_file, &topic->token, err);
}

struct send_outcome channel_send(struct arena *arena, struct delivery delivery)
{
    struct error err;
    const struct channel *channel = channel_of(delivery.topic.type);
    if (!channel_read_secrets(arena, &delivery.topic, &err))
        return outcome_of_error(arena, SEND_REFUSED, &err);
    struct send_outcome outcome = channel->send(arena, &delivery);
    const char *escaped = escaped_start(arena, delivery.payload.text, SIZE_MAX, channel->escape);
    outcome.cut = channel->max_bytes && strlen(escaped) > channel->max_bytes;
    return outcome;
}

bool channel_shared(const struct topic *a, const struct topic *b)
{
    if (a->type != b->type || a->type == TOPIC_COMMAND)
        return text_equal(a->name, b->name);
    return text_equal(a->chat_id, b->chat_id) && text_equal(a->api_url, b->api_url) &&
           text_equal(a->url, b->url) && text_equal(a->url_file, b->url_file);
}
