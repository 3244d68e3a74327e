/* When things are due by the owner's own clock. Pure, but for the local time zone. */
#pragma once

#include "config/config.h"

/* By the wall clock, so they may span midnight and follow daylight saving. */
bool is_quiet_hour(const struct reap_notify_config *config, int64_t now);

/* Whether that time of day has come since `last_ms`. */
bool daily_time_has_come(struct time_of_day time, int64_t last_ms, int64_t now);

/* At most once a minute, and only if both programs have run lately, and since the last ping. */
bool heartbeat_is_due(int64_t pinged_ms, int64_t swept_ms, int64_t ticked_ms, int64_t now);
