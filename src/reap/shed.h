/* Kills that the owner orders. Callers hold locks/sweep, and have just swept. */
#pragma once

#include "reap/guards.h"
#include "session/context.h"

struct shed_result {
    enum guard guard; /* GUARD_NONE: it was shed */
    int64_t evidence;
};

/* Stamps the evidence, interrupts an open turn and ends the session, unless a guard keeps it. */
bool shed_session(const struct context *ctx, struct arena *arena, const char *session_id,
                  struct shed_result *result, struct error *err);

/* An operator kill: it passes every guard but the shared daemon's, and nothing brings it back. */
bool stop_session(const struct context *ctx, struct arena *arena, const char *session_id,
                  struct error *err);
