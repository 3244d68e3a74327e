/* What a session has said, shows or has changed, read when a chat asks for it. */
#pragma once

#include "channel/chat_order.h"

enum { EXCERPT_BYTES_MAX = 256 * 1024 };

/*
 * For VERB_LAST, VERB_SCREEN or VERB_DIFF. Returns the headline, and sets the reply's excerpt,
 * which has no secrets. The caller holds locks/resume-tick.
 */
const char *excerpt_take(const struct context *ctx, struct chat_order *order, struct error *err);

/* Pure: a screen for a narrow display, with no secret in it, even one that runs over its edge. */
const char *excerpt_of_screen(struct arena *arena, const char *screen, int64_t columns);
