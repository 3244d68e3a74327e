/* A message's text as Telegram is to show it. Entities need no escapes, so no text can break out.
 */
#pragma once

#include "base/json.h"
#include "channel/payload.h"

struct telegram_text {
    const char *text;
    struct {
        struct telegram_entity {
            const char *type, *language;
            const char *start, *end; /* in `text` */
        } * items;
        size_t count;
    } entities;
};

/* Sets its passage in the payload's style, and keeps any @name or /command from becoming a link. */
struct telegram_text telegram_text_of(struct arena *arena, const char *message,
                                      const struct payload *payload);

/* Writes nothing if it has none. */
void telegram_put_entities(struct json_writer *json, const char *key,
                           const struct telegram_text *text);
