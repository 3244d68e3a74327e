/*
 * When a run is to wait for the owner (chat/waiter.h), and how one is started. Such a run never
 * starts the next: only the schedule does, so all ends within a minute of the last tick. No libcurl
 * is needed here.
 */
#pragma once

#include "session/context.h"

enum { WAITING_SECONDS = 55 };

/* Whether a button is open, or the owner has lately written, where polls work. It only reads. */
bool owner_is_awaited(const struct context *ctx);

/*
 * Whether this run should start one: the owner is awaited, the schedule and not a person or a
 * made-up clock is behind this run, and any that waits already might not last until the next tick.
 */
bool waiting_is_due(const struct context *ctx);

/*
 * Returns as soon as it has the next turn. A failure is not reported, as the ticks then do the
 * polling. So that they also do if it is killed at once, a scheduled poll comes before the start of
 * a first one, and not after. No transaction may be open.
 */
void waiting_start(const struct context *ctx);

/* The waiting run calls this when it has the lock, and still has the next turn. */
void waiting_note_start(const struct lock *listen);
