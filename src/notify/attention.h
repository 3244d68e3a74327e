/* Raising and clearing the one attention item (outbox.h). */
#pragma once

#include "session/context.h"

/* Whether the item's state differs from what the escalated messages call for. */
bool attention_is_stale(const struct context *ctx);

/* Brings it up to date, and queues its message when it is raised. Returns whether it was. */
bool attention_review(const struct context *ctx);
