/* A report as it is true at `now`, however long ago it was written. Pure. */
#pragma once

#include "base/json.h"

/* notices.json without those that have expired. */
const char *current_notices(struct arena *arena, struct json report, int64_t now);

/* One notice of it; NULL if that is unknown or has expired. */
const char *current_notice(struct arena *arena, struct json report, const char *id, int64_t now);

/* snapshot.json likewise, and with `schedule.alive` false once the ticks have stopped. */
const char *current_snapshot(struct arena *arena, struct json report, int64_t now);
