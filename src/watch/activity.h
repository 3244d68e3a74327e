/* Whether a client's descendants are at work. An idle helper, such as an MCP server, is not. */
#pragma once

#include "session/session.h"

/* Pure. `tree` has the client first; `uptime_ms` is when it was read. */
struct activity activity_advance(struct arena *arena, const struct activity *last,
                                 struct processes tree, int64_t uptime_ms);
