/* Carrying out the orders that came from a chat (channel/chat_order.h), by the same levers. */
#pragma once

#include "channel/chat_order.h"

/* The result of an order that only looks. It may add to the order's reply. */
typedef const char *chat_view(const struct context *ctx, struct chat_order *order,
                              struct error *err);

/*
 * The oldest first, for as long as the run has time. An answer or a say is only stored: the step of
 * the queue that follows sends it. The caller holds locks/resume-tick.
 */
bool chat_orders_carry_out(struct context *ctx, chat_view *view, struct error *err);

/* After that step: gives clients a moment to record what it sent, so that this tick can tell it. */
bool chat_answers_await(struct context *ctx, struct error *err);
