/* What the other programs ask of the notifier. Nothing here needs libcurl. */
#pragma once

#include "session/context.h"

/* Whether notify-flush would do anything now. It only reads. */
bool notify_has_work(const struct context *ctx);

/* Events up to this seq are no longer needed for a message, and may be pruned. */
int64_t notify_covered_seq(struct db *db);

bool notify_digest_is_due(const struct context *ctx);
bool notify_heartbeat_is_due(const struct context *ctx);

/* Makes every topic with a backlog due. The caller holds locks/notify-flush, and commits. */
void notify_retry(const struct context *ctx);

/* Raises the fault of a broken config and, if that is news, says so in the inbox at once. */
bool notify_broken_config(const struct context *ctx, const char *problem, struct error *err);
