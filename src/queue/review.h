/*
 * Keeping an open entry true to its session. Callers have a transaction open, and
 * loaded the entry in it.
 */
#pragma once

#include "queue/rules.h"
#include "session/observation.h"

/* Reads what else is needed beside the observation, from the store and the file system. */
struct situation situation_of(const struct context *ctx, struct arena *arena, struct census census,
                              const struct observation *seen, const struct entry *entry);

/*
 * Settles a starting entry as far as the transcript allows, and revalidates a queued one. A wake
 * that was never delivered is left to resume-tick, which must first look at its window.
 */
void queue_review(const struct context *ctx, struct arena *arena, struct entry *entry,
                  const struct situation *situation);

/* Ends a starting entry's wake without an answer, and takes the next step on the ladder. */
void queue_fail_attempt(const struct context *ctx, struct entry *entry, struct wake *wake,
                        enum outcome outcome, const char *detail);
