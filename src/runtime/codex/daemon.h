/*
 * The control socket of Codex's shared daemon. Only the daemon that holds the thread is spoken to:
 * any other would change a goal's row and start nothing.
 */
#pragma once

#include "runtime/runtime.h"

bool codex_daemon_listens(struct arena *arena, const struct live *live);

bool codex_daemon_steer(struct arena *arena, const struct live *live, enum goal_verb verb,
                        struct error *err);

/* Whether it says that the thread waits for an approval or an answer. */
bool codex_daemon_is_asking(struct arena *arena, const struct live *live);
