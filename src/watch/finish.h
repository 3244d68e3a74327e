/* A sweep's look at whether a session has just finished its work. */
#pragma once

#include "session/finish.h"
#include "session/observation.h"
#include "watch/sweep.h"

/*
 * Takes in an end of work once, marking it in the session, which the caller then saves. Returns the
 * finish to record with that, if there is one. It may commit, so as to run tmux.
 */
struct finish *finish_notice(const struct sweep *sweep, struct arena *arena,
                             struct observation *seen);
