/* `rouse status` and `rouse why` as plain text for a small screen, short enough for any chat. */
#pragma once

#include "channel/chat_order.h"

const char *brief_status(const struct context *ctx);

/* `name` is as for sessions_chosen. */
const char *brief_why(const struct context *ctx, const char *name, struct error *err);

/* A chat_view (lever/chat.h): one of those, the summary, the sessions or an excerpt. */
const char *brief_for_chat(const struct context *ctx, struct chat_order *order, struct error *err);
