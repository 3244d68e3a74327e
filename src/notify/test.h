/* The owner's test of a topic. It needs libcurl. */
#pragma once

#include "channel/http.h"
#include "channel/offer.h"

/* The offer of a test's one button. The caller commits. */
struct offer test_offer_open(const struct context *ctx, const struct topic *topic);

/*
 * Sends a test message now, past the outbox, quiet hours and any backoff. Unless `offer` is NULL,
 * it has that button.
 */
struct send_outcome test_send(const struct context *ctx, const struct topic *topic,
                              const struct offer *offer);

bool test_was_tapped(const struct context *ctx, const struct offer *offer);

/* So that rouse need not listen for it any longer. The caller commits. */
void test_offer_close(const struct context *ctx, struct offer *offer);
