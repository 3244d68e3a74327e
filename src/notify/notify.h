/* What the other programs ask of the notifier. Nothing here needs libcurl. */
#pragma once

#include "session/context.h"

/* Whether notify-flush would do anything now. It only reads. */
bool notify_has_work(const struct context *ctx);

/* Events up to this seq are no longer needed for a message, and may be pruned. */
int64_t notify_covered_seq(struct db *db);
