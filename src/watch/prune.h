/* Forgetting what finished over 30 days ago, so that the database stays small. */
#pragma once

#include "session/context.h"

/* Does its work once a day. No event past `covered_seq` goes, as it may still be owed a message. */
bool prune_if_due(const struct context *ctx, int64_t covered_seq, struct error *err);
