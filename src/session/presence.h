/* Whether the owner is at their desk, whichever session they are busy with. */
#pragma once

#include "session/context.h"

enum presence {
    PRESENCE_UNKNOWN, /* the terminals or the processes cannot be read */
    PRESENCE_AWAY,
    PRESENCE_AT_DESK /* they have typed in a terminal of theirs in the last 3 minutes */
};

/*
 * By the real clock, whatever `now` is. It starts no program, and needs only the context's arena
 * and host_dir. A program can pass for the owner, so let nothing wait on PRESENCE_AT_DESK for ever.
 */
enum presence owner_presence(const struct context *ctx);

/* The same for another span than those 3 minutes. */
enum presence owner_presence_within(const struct context *ctx, int64_t span_ms);
