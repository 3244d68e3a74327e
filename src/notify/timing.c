#include "notify/timing.h"

#include "base/clock.h"

/* A little over the slowest cadence that rouse supports. */
#define LATELY_MS (6 * MINUTE_MS)

/* The wall clock's reading as minutes since 1970, which repeat or jump with daylight saving. */
static int64_t wall_minutes(int64_t ms)
{
    struct tm local = {0};
    tzset();
    localtime_r(&(time_t){ms / SECOND_MS}, &local);
    return (ms + local.tm_gmtoff * SECOND_MS) / MINUTE_MS;
}

#define DAY_MINUTES (DAY_MS / MINUTE_MS)

bool is_quiet_hour(const struct reap_notify_config *config, int64_t now)
{
    if (!config->quiet_from.set)
        return false;
    int64_t from = config->quiet_from.minute, until = config->quiet_until.minute;
    int64_t minute = wall_minutes(now) % DAY_MINUTES;
    return from <= until ? minute >= from && minute < until : minute >= from || minute < until;
}

bool daily_time_has_come(struct time_of_day time, int64_t last_ms, int64_t now)
{
    int64_t last_day = (wall_minutes(last_ms) - time.minute) / DAY_MINUTES;
    int64_t today = (wall_minutes(now) - time.minute) / DAY_MINUTES;
    return time.set && (today > last_day || last_ms > now + DAY_MS);
}

bool heartbeat_is_due(int64_t pinged_ms, int64_t swept_ms, int64_t ticked_ms, int64_t now)
{
    int64_t both_ran_ms = swept_ms < ticked_ms ? swept_ms : ticked_ms;
    bool clock_went_back = pinged_ms > now;
    return both_ran_ms > 0 && both_ran_ms <= now && now - both_ran_ms <= LATELY_MS &&
           (clock_went_back || (now - pinged_ms >= MINUTE_MS && both_ran_ms > pinged_ms));
}
