/*
 * What rouse could not do for a session. The gate asks the same two sources, gaps_find and
 * launch_plan, so that it refuses whatever is listed here.
 */
#pragma once

#include "session/launch.h"

/* Of a live session, from its process and its client's settings. It runs no child process. */
struct gaps gaps_find(struct arena *arena, const struct session *session, const struct live *live);

/* The gap that keeps rouse from answering that open prompt, if any. */
struct gap prompt_gap(struct arena *arena, const struct session *session, const struct live *live,
                      const struct asking *asking);

/* Finds all that concerns its process anew. */
void reach_find_live(struct arena *arena, struct session *session, const struct peer *peer);

/*
 * Finds anew what would stop its restart after a reboot, by what the login shell last said of it.
 * If that does not tell, it returns false and changes nothing.
 */
bool reach_recall_restart(struct arena *arena, const struct config *config, struct session *session,
                          const struct peer *peer);

/* The same by what the shell says now, which may run it. */
void reach_find_restart(struct arena *arena, const struct config *config, struct session *session,
                        const struct peer *peer, struct profile *profile);

/* Whether supply_check could tell anything new of a live session that could be restarted. */
bool reach_supply_matters(const struct session *session);

/* For the owner's commands: brings the live ones up to this moment. No tick may call it. */
void reach_refresh(const struct context *ctx, struct sessions sessions);

/* What is sure to stop the restart of a dead session. */
struct gap reach_restart_bar(const struct session *session);
