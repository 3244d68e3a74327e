/* Whether this very process was started by a session, and so speaks for its model. */
#pragma once

#include "session/session.h"

/*
 * By its ancestors, and by the variables that a client gives its commands. The sessions of one
 * service cannot be told apart. A process that has shed both is not known.
 */
bool runs_inside(struct arena *arena, const struct session *session);
