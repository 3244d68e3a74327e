/*
 * The waiting run. It holds a poll of every source open, stores an order as a tick's poll would,
 * and has it carried out at once. While it waits it holds only the lock of the polling, which ticks
 * then leave to it. This needs libcurl.
 */
#pragma once

#include "session/context.h"

/*
 * Ends at the deadline, once the owner is no longer awaited, or when another wants the lock, which
 * the caller has taken and this releases. `has_news` says whether notify-flush has anything to
 * send.
 */
bool waiter_run(struct context *ctx, struct lock *listen, int64_t deadline,
                bool (*has_news)(const struct context *), struct error *err);
