/* Keeps a loop from repeating at once what has just come to nothing. */
#pragma once

#include "base/clock.h"

/* Starts as {0}, which is free. */
struct backoff {
    int64_t wait_ms;
    int64_t until; /* a deadline */
};

/* Waits of 1, 4 and 16 s, and then of a tick's 20 s, counted from `start`, which is a deadline. */
static inline void backoff_lengthen(struct backoff *backoff, int64_t start)
{
    backoff->wait_ms =
        backoff->wait_ms ? earlier_of(4 * backoff->wait_ms, 20 * SECOND_MS) : SECOND_MS;
    backoff->until = start + backoff->wait_ms;
}
