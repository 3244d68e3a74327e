/*
 * A loop or a schedule runs a headless job over and over, and each run is a conversation of its
 * own. Runs of one client that follow each other in one folder count as one job, whatever their
 * prompts.
 */
#pragma once

#include "incident/incident.h"
#include "session/census.h"

/* Whether any client has begun a run in its folder since it ended, however that goes. */
bool run_is_replaced(const struct context *ctx, struct arena *arena, struct census census,
                     const struct session *run);

/*
 * For the sweep, once it has seen every session. A failed run's incident is carried on in that of
 * the next run to fail, or ended by a good one. It opens a transaction if it changes anything.
 */
void runs_follow(const struct context *ctx);
