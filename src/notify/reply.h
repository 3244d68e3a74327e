/* The reply to an order from a chat: its text, parts or file, and what its reader can do next. */
#pragma once

#include "channel/channel.h"
#include "channel/chat_order.h"

/* Fills in what is to be sent next of it, for delivery->topic. The caller saves the order. */
void reply_prepare(const struct context *ctx, struct chat_order *order, struct delivery *delivery);

/* After that has been sent. */
void reply_record(const struct context *ctx, const struct delivery *delivery,
                  const struct send_outcome *outcome);
