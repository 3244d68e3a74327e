/* A sweep's work on one session: observe it, judge a death, save it, and follow its incident. */
#pragma once

#include "watch/sweep.h"

/*
 * `candidate` is what is known of a session that may have no row yet: its id, runtime and root, and
 * any path with its written_ms. It leaves a transaction open if it changed anything.
 */
void visit(struct sweep *sweep, const struct session *candidate);
