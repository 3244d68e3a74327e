/* The reaper's reasoning about a live, watched session, from stored state alone. */
#pragma once

#include "session/context.h"
#include "session/session.h"

struct reap_explanation {
    const char *verdict; /* "keep", "idle" (reapable once there is pressure) or "marked" */
    const char *guard;   /* for "keep": the guard's public name, such as "protected" */
    int64_t
        until_ms; /* when that guard lapses, or the mark is acted on; 0 if no time can be given */
    int64_t memory_kb; /* of its process tree; measured only under pressure, else 0 */
    const char *words; /* all of that as one clause */
};

struct reap_explanation reap_explain(const struct context *ctx, struct arena *arena,
                                     const struct session *session);
