/* Which window shows a session that a daemon holds. Only that window's title says. */
#pragma once

#include "session/observation.h"
#include "watch/sweep.h"

/* Brings a live session's `link` up to date. If the session has changed it commits, to run tmux. */
void pane_link_follow(struct sweep *sweep, struct arena *arena, struct observation *seen);
