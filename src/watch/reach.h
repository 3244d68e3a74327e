/* Keeps what rouse cannot do for a session up to date, at little cost to a quiet tick. */
#pragma once

#include "session/observation.h"
#include "watch/sweep.h"

/*
 * For a watched session whose state this sweep has settled. It may commit, and run the login shell:
 * once for a new process. If that lacked something, again after its owner's next prompt, a change
 * to the profile, or its end.
 */
void reach_follow(struct sweep *sweep, struct arena *arena, struct observation *seen);
