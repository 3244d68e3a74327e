/* Subagents that have transcripts of their own. Each is read on from where it was left. */
#pragma once

#include "session/observation.h"
#include "watch/sweep.h"

/* Reads those of that session which have grown. It leaves a transaction open if any has. */
void subagents_follow(const struct sweep *sweep, const struct observation *seen);

/* Whether that file is known to be a subagent's. */
bool subagent_is_known(struct db *db, const char *path);

/* The same as subagents_follow for one file, which says itself whose it is. */
void subagent_follow_file(const struct sweep *sweep, const struct account *account,
                          const char *path);

/* The oldest runaway among those of its subagents that have taken a step since then; or {0}. */
struct streak subagents_runaway(struct db *db, struct arena *arena, const char *session_id,
                                int64_t since_ms);
