/* Finding that a live session, or one of its subagents, goes in circles. */
#pragma once

#include "session/observation.h"

/* As it stands now; {0} if there is none. */
struct runaway runaway_find(const struct context *ctx, struct arena *arena,
                            const struct observation *seen);
