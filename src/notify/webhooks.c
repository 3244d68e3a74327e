/* The channels that are one POST to a secret URL. */
#include "base/json_write.h"
#include "host/gauge.h"
#include "notify/channel.h"
#include "notify/http.h"
#include "notify/inbox.h"

#include <string.h>

enum { HTTP_NOT_FOUND = 404, HTTP_GONE = 410 };
enum { NTFY_SILENT = 2, NTFY_HIGH = 4 };
enum { DISCORD_NO_EMBEDS = 1 << 2, DISCORD_SILENT = 1 << 12 };

static const char *fitted(struct arena *arena, const struct delivery *delivery,
                          const char *(*escape)(struct arena *, char))
{
    return channel_fit(arena, delivery->parcel.text, channel_of(delivery->topic.type)->max_bytes,
                       escape);
}

static struct response post(struct arena *arena, const struct delivery *delivery, const char *url,
                            const char *json)
{
    return http_send(arena,
                     &(struct request){url, delivery->topic.token, json, delivery->timeout_ms});
}

struct send_outcome send_webhook(struct arena *arena, const struct delivery *delivery)
{
    const char *json = parcel_json(arena, &delivery->parcel, delivery->topic.name, delivery->now);
    return post(arena, delivery, delivery->topic.url, json).outcome;
}

/* The topic is the last part of the URL's path, and JSON is posted to the part before it. */
struct send_outcome send_ntfy(struct arena *arena, const struct delivery *delivery)
{
    const char *url = delivery->topic.url, *query = url + strcspn(url, "?#"), *end = query;
    while (end > url && end[-1] == '/')
        end--;
    const char *slash = memrchr(url, '/', (size_t)(end - url));
    if (!slash || slash == url || slash[-1] == '/')
        return (struct send_outcome){.result = SEND_REFUSED,
                                     .problem = "its URL must end in the name of an ntfy topic"};
    struct json_writer json = {0};
    json_open_object(&json, NULL);
    json_put_text(&json, "topic", text_slice(arena, slash + 1, (size_t)(end - slash - 1)));
    json_put_text(&json, "title", text_format(arena, "rouse on %s", host_name(arena)));
    json_put_text(&json, "message", fitted(arena, delivery, NULL));
    json_put_int(&json, "priority", delivery->parcel.loud ? NTFY_HIGH : NTFY_SILENT);
    json_close_object(&json);
    struct response response =
        post(arena, delivery, text_format(arena, "%.*s/%s", (int)(slash - url), url, query),
             json_finish(arena, &json));
    if (response.outcome.result == SEND_OK && !json_is(json_get(response.json, "event"), "message"))
        return (struct send_outcome){.result = SEND_FAILED, .problem = "the answer is not ntfy's"};
    return channel_quote(arena, &delivery->topic, response.outcome,
                         json_text(arena, json_get(response.json, "error")));
}

static struct send_outcome hook_outcome(struct arena *arena, const struct delivery *delivery,
                                        struct response response, const char *said)
{
    if (response.status == HTTP_NOT_FOUND || response.status == HTTP_GONE)
        response.outcome.result = SEND_GONE;
    return channel_quote(arena, &delivery->topic, response.outcome, said);
}

static const char *escape_slack(struct arena *arena, char character)
{
    (void)arena;
    return character == '&'   ? "&amp;"
           : character == '<' ? "&lt;"
           : character == '>' ? "&gt;"
                              : NULL;
}

struct send_outcome send_slack(struct arena *arena, const struct delivery *delivery)
{
    struct json_writer json = {0};
    json_open_object(&json, NULL);
    json_put_text(&json, "text", fitted(arena, delivery, escape_slack));
    json_put_bool(&json, "mrkdwn", false);
    json_put_bool(&json, "unfurl_links", false);
    json_put_bool(&json, "unfurl_media", false);
    json_close_object(&json);
    struct response response =
        post(arena, delivery, delivery->topic.url, json_finish(arena, &json));
    /* Slack's errors are single words. Anything else is some proxy's page. */
    return hook_outcome(arena, delivery, response,
                        strchr(response.body, ' ') ? NULL : response.body);
}

static const char *escape_discord(struct arena *arena, char character)
{
    return strchr("\\*_~`|<>#[]@", character) ? text_format(arena, "\\%c", character) : NULL;
}

struct send_outcome send_discord(struct arena *arena, const struct delivery *delivery)
{
    struct json_writer json = {0};
    json_open_object(&json, NULL);
    json_put_text(&json, "content", fitted(arena, delivery, escape_discord));
    json_put_raw(&json, "allowed_mentions", "{\"parse\":[]}");
    json_put_int(&json, "flags", DISCORD_NO_EMBEDS | (delivery->parcel.loud ? 0 : DISCORD_SILENT));
    json_close_object(&json);
    /* Without wait, Discord answers 204 even for a message that it then drops. */
    const char *url = delivery->topic.url;
    struct response response = post(
        arena, delivery, text_format(arena, "%s%cwait=true", url, strchr(url, '?') ? '&' : '?'),
        json_finish(arena, &json));
    int64_t wait_ms = http_wait_ms(json_number(json_get(response.json, "retry_after"), 0));
    if (wait_ms > response.outcome.wait_ms)
        response.outcome.wait_ms = wait_ms;
    return hook_outcome(arena, delivery, response,
                        json_text(arena, json_get(response.json, "message")));
}
