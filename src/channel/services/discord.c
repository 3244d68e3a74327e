#include "channel/services/parts.h"

#include <string.h>

enum { DISCORD_NO_EMBEDS = 1 << 2, DISCORD_SILENT = 1 << 12 };

static const char *escape_discord(struct arena *arena, char character)
{
    return strchr("\\*_~`|<>#[]@", character) ? text_format(arena, "\\%c", character) : NULL;
}

/* A copied URL names no version. That means v6, whose waits are in milliseconds. */
static const char *in_known_version(struct arena *arena, const char *url)
{
    const char *api = strstr(url, "/api/"), *hook = api ? strstr(api, "/webhooks/") : NULL;
    return hook ? text_format(arena, "%.*s/api/v10%s", (int)(api - url), url, hook) : url;
}

static struct send_outcome send_discord(struct arena *arena, const struct delivery *delivery)
{
    struct json_writer json = {0};
    json_open_object(&json, NULL);
    json_put_text(&json, "content", delivery_text(arena, delivery));
    json_put_raw(&json, "allowed_mentions", "{\"parse\":[]}");
    json_put_int(&json, "flags", DISCORD_NO_EMBEDS | (delivery->payload.loud ? 0 : DISCORD_SILENT));
    json_close_object(&json);
    /* Without wait, Discord answers 204 even for a message that it then drops. */
    const char *url = in_known_version(arena, delivery->topic.url);
    struct response response = delivery_post(
        arena, delivery, text_format(arena, "%s%cwait=true", url, strchr(url, '?') ? '&' : '?'),
        json_finish(arena, &json));
    int64_t wait_ms = http_wait_ms(json_number(json_get(response.json, "retry_after"), 0));
    if (wait_ms > response.outcome.wait_ms)
        response.outcome.wait_ms = wait_ms;
    return outcome_of_hook(arena, delivery, response,
                           json_text(arena, json_get(response.json, "message")));
}

const struct channel discord_channel = {
    .max_bytes = 2000, .gap_ms = SECOND_MS / 2, .escape = escape_discord, .send = send_discord};
