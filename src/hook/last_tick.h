/*
 * How the schedule last ran rouse. A hook has its session's environment and restraints, so this is
 * how it knows the schedule's, and that there still is one.
 */
#pragma once

#include "host/detach.h"
#include "session/context.h"

/* Set for a tick that a hook has started. */
#define OFF_SCHEDULE_VARIABLE "ROUSE_OFF_SCHEDULE"

struct last_tick {
    bool recent;
    bool repeatable; /* it had the real clock, and needed no variable that holds a secret */
    struct strings variables;
    struct surroundings surroundings;
};

/* For a scheduled sweep that has gone well. It does nothing unless a hook has been installed. */
void last_tick_note(const struct context *ctx);

/* {0} if there has been none. */
struct last_tick last_tick_read(struct arena *arena, const char *state_dir);

/* Starts one more like it, apart from that session. Returns whether it could. */
bool last_tick_repeat(struct arena *arena, const struct last_tick *tick, struct process session);
