/* Reads what has been sent back, and stores the orders in it. This needs libcurl. */
#pragma once

#include "channel/channel.h"
#include "session/context.h"

/*
 * Polls each source that is listened to, side by side, for up to 9 s; or for 5 s, if the same run
 * has messages to send afterwards.
 */
bool listen_all(struct context *ctx, bool sending_follows, struct error *err);

/*
 * Polls the bot of `topic`, whose secrets have been read, until somebody sends it "/start CODE".
 * Other orders are stored meanwhile, and then the bot is this machine's. Fails with EX_TEMPFAIL
 * after wait_ms. The caller holds the lock.
 */
bool listen_for_code(struct context *ctx, const struct topic *topic, const char *code,
                     int64_t wait_ms, struct incoming *start, struct error *err);
