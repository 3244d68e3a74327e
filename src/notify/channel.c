#include "notify/channel.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/path.h"
#include "config/secret.h"
#include "notify/inbox.h"

#include <string.h>

#define ELLIPSIS "…"

static struct send_outcome failure(struct arena *arena, enum send_result result,
                                   const struct error *err)
{
    return (struct send_outcome){.result = result, .problem = text_one_line(arena, err->message)};
}

static struct send_outcome send_inbox(struct arena *arena, const struct delivery *delivery)
{
    struct error err;
    const char *line = parcel_json(arena, &delivery->parcel, delivery->topic.name, delivery->now);
    return inbox_append(arena, delivery->state_dir, line, &err) ? (struct send_outcome){0}
                                                                : failure(arena, SEND_FAILED, &err);
}

/* To mail, a line that starts with ~ is a command, and a first line such as "Bcc: x" a header. */
static const char *safe_for_mail(struct arena *arena, const char *text)
{
    sqlite3_str *out = sqlite3_str_new(NULL);
    size_t word = strcspn(text, " :\n");
    if (text[word] == ':' || (text[word] == ' ' && text[word + strspn(text + word, " ")] == ':'))
        sqlite3_str_appendall(out, "• ");
    for (const char *at = text; *at; at++) {
        if (*at == '~' && (at == text || at[-1] == '\n'))
            sqlite3_str_appendchar(out, 1, ' ');
        sqlite3_str_appendchar(out, 1, *at);
    }
    sqlite3_str_appendchar(out, 1, '\n');
    return text_finish(arena, out);
}

static struct send_outcome send_command(struct arena *arena, const struct delivery *delivery)
{
    const struct topic *topic = &delivery->topic;
    struct child child = {.argv = topic->argv,
                          .input = safe_for_mail(arena, delivery->parcel.text),
                          .timeout_ms = delivery->timeout_ms};
    struct child_result result;
    struct error err;
    if (!child_run(arena, &child, &result, &err))
        return failure(arena, error_is_missing(&err) ? SEND_REFUSED : SEND_FAILED, &err);
    if (result.status == 0)
        return (struct send_outcome){0};
    error_set(&err, EX_UNAVAILABLE, "%s exited with %d", path_name(topic->argv.items[0]),
              result.status);
    return channel_quote(arena, topic, failure(arena, SEND_FAILED, &err),
                         strings_join(arena, text_split(arena, result.errors, '\n'), "; "));
}

/*
 * A character is never more UTF-16 units than it is bytes, so a limit in bytes meets one in either.
 * ntfy takes 4095 bytes, but only 8192 for the whole JSON, in which each byte may need two.
 */
static const struct channel channels[] = {
    [TOPIC_INBOX] = {0, 0, send_inbox},
    [TOPIC_NTFY] = {3900, 0, send_ntfy},
    [TOPIC_TELEGRAM] = {4096, SECOND_MS, send_telegram},
    [TOPIC_WEBHOOK] = {16000, 0, send_webhook},
    [TOPIC_SLACK] = {4000, SECOND_MS, send_slack},
    [TOPIC_DISCORD] = {2000, SECOND_MS / 2, send_discord},
    [TOPIC_COMMAND] = {16000, 0, send_command},
};

const struct channel *channel_of(enum topic_type type)
{
    return &channels[type];
}

struct send_outcome channel_send(struct arena *arena, struct delivery delivery)
{
    struct topic *topic = &delivery.topic;
    struct error err;
    if (!secret_read(arena, topic->url, topic->url_file, &topic->url, &err) ||
        !secret_read(arena, topic->token, topic->token_file, &topic->token, &err))
        return failure(arena, SEND_REFUSED, &err);
    return channels[topic->type].send(arena, &delivery);
}

bool channel_shared(const struct topic *a, const struct topic *b)
{
    if (a->type != b->type || a->type == TOPIC_COMMAND)
        return text_equal(a->name, b->name);
    return text_equal(a->chat_id, b->chat_id) && text_equal(a->api_url, b->api_url) &&
           text_equal(a->url, b->url) && text_equal(a->url_file, b->url_file);
}

const char *channel_fit(struct arena *arena, const char *text, size_t max_bytes,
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

struct send_outcome channel_quote(struct arena *arena, const struct topic *topic,
                                  struct send_outcome outcome, const char *said)
{
    if (outcome.result == SEND_OK || !said || !*said)
        return outcome;
    struct strings secrets = STRINGS(arena, text_or(topic->url, ""), text_or(topic->token, ""));
    for (size_t i = 1; i < topic->argv.count; i++)
        LIST_ADD(arena, &secrets, topic->argv.items[i]);
    outcome.problem =
        text_format(arena, "%s: %s", outcome.problem, secret_scrub(arena, said, secrets));
    return outcome;
}
