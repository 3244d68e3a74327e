/* What a live session's child processes and subagents are doing. */
#pragma once

#include "session/observation.h"
#include "watch/sweep.h"

/* Brings seen->session.activity up to date. It starts no program. */
void activity_follow(struct sweep *sweep, struct arena *arena, struct observation *seen);
