/* Telegram's apps turn pairs of marks such as __ into entities as they send. This undoes that. */
#pragma once

#include "base/json.h"

/* The text of a message with the marks put back. `entities` is the message's, and may be absent. */
const char *markup_restore(struct arena *arena, const char *text, struct json entities);

/* The length of that UTF-8 text, as entities count it. */
int64_t utf16_units(const char *start, const char *end);
