/* The one way into the queue. What is refused for a cap is recorded as an entry that gave up. */
#pragma once

#include "queue/entry.h"
#include "session/observation.h"

/*
 * Brings the queue up to date with a session whose row and stops have just been saved: reviews
 * its open entry, and admits a new error or, if `died`, its death. Returns the id of the entry
 * that this concerned, or 0.
 */
int64_t queue_follow(const struct context *ctx, struct arena *arena, struct census census,
                     const struct observation *seen, bool died);

/* An entry for the session as it is now, not yet saved or scheduled. */
struct entry entry_for(const struct session *session, enum cause cause, int64_t now);

/*
 * Saves a new or reopened entry as queued, if the caps leave room. The ledger is
 * passed if `forgive`.
 */
void queue_admit(const struct context *ctx, struct arena *arena, struct entry *entry, bool forgive);

/* After the clock has gone back by that much: no wait that rouse chose may grow by it. */
void queue_rewind(struct db *db, int64_t by_ms, int64_t now);
