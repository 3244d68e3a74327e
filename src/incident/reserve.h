/*
 * The part of a plan that is kept for the owner. Inside it rouse starts nothing by itself, and
 * parks what is at work: it interrupts the turn, and that is a stop which lifts at the reset.
 */
#pragma once

#include "incident/attempt.h"
#include "incident/control.h"
#include "session/observation.h"
#include "session/usage.h"

/* The last to reset of the account's windows that are inside it, or NULL. `model` may be NULL. */
const struct usage_window *reserve_over(const struct context *ctx, struct arena *arena,
                                        const char *root, const char *model);

/*
 * The same for one session. None holds one that uses no plan, or that the owner has set going
 * inside the reserve: by a wake, a say, `rouse new`, or a prompt after it was parked.
 */
const struct usage_window *reserve_holding(const struct context *ctx, struct arena *arena,
                                           const struct session *session);

/* That window's reset, or 0. */
int64_t reserve_until_ms(const struct context *ctx, const char *session_id);

/*
 * Pure: whether to let a call that is under way end first. It costs nothing while it runs, but the
 * moments between calls can all fall between two ticks, and a subagent's call has none.
 */
bool park_awaits_call(const struct transcript *transcript, const struct usage_window *window,
                      bool has_subagents, int64_t now);

/* For the sweep: a turn that rouse has interrupted to park it becomes the session's stop. */
void parked_note(const struct context *ctx, struct arena *arena, struct observation *seen,
                 int64_t last_sweep_ms);

/* The attempt that parked it, if that is its stop; else NULL. */
const struct attempt *parking_of(struct db *db, struct arena *arena, const struct session *session);
