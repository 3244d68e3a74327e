/* Time zones by name. libc has one at a time, so a zone is entered for a moment and then left. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* Whether tzdata has it; libc would quietly take any other name for UTC. NULL is no zone. */
bool zone_exists(const char *name);

/* NULL stays in ours. Returns what zone_leave needs. */
const char *zone_enter(struct arena *arena, const char *name);
void zone_leave(const char *ours);

/* The two differ in the hour that is repeated when the clocks go back. */
struct instants {
    int64_t first_ms, last_ms;
};

/* When local clocks show this. A time that they skip is read as if they had not yet changed. */
struct instants zone_instants(struct tm wall);
