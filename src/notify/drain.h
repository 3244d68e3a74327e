/* Sends what is due: claim, send, record. Destinations are served side by side, each in order. */
#pragma once

#include "session/context.h"

/* A message that cannot be sent is no failure here: the outbox has it. */
bool drain_outbox(struct context *ctx, struct error *err);
