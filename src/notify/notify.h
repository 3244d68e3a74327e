/* Telling the owner. */
#pragma once

#include "session/context.h"

bool notify_has_work(const struct context *ctx);
int64_t notify_covered_seq(struct db *db);
