/* What rouse could not do for the live sessions, as every view gives it. */
#pragma once

#include "base/json.h"
#include "session/session.h"

/* Writes `cannot`, unless there is nothing in it. */
void cannot_put(struct arena *arena, struct json_writer *writer, const struct session *session);

/* One gap, with all that it keeps rouse from. */
struct shortfall {
    struct strings acts; /* "wake", "say", "answer" and "restart", or some of them */
    const char *why, *hint;
    struct sessions sessions;
};

struct shortfalls {
    struct shortfall *items;
    size_t count;
};

/* Each once, however many of the sessions share it. */
struct shortfalls shortfalls_of(struct arena *arena, struct sessions sessions);

/* "wake, say or answer" */
const char *shortfall_acts(struct arena *arena, const struct shortfall *shortfall);
