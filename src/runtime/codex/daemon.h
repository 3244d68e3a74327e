/*
 * Codex's shared daemon and its control socket. Only the daemon that holds the thread is spoken to:
 * any other would change a goal's row and start nothing.
 */
#pragma once

#include "host/holding.h"
#include "runtime/runtime.h"

/* Fills in `daemons` and `handover`. */
void codex_daemon_find(struct arena *arena, const struct live_query *query, struct held_locks held,
                       struct lives *lives);

bool codex_daemon_listens(struct arena *arena, const struct live *live);

bool codex_daemon_steer(struct arena *arena, const struct live *live, enum goal_verb verb,
                        struct error *err);

/* Whether it says that the thread waits for an approval or an answer. */
bool codex_daemon_is_asking(struct arena *arena, const struct live *live);
