#include "base/clock.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

int64_t timespec_ms(struct timespec time)
{
    return time.tv_sec * SECOND_MS + time.tv_nsec / 1000000;
}

int64_t clock_ms(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return timespec_ms(time);
}

int64_t earlier_of(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

int64_t later_of(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

bool clock_now(int64_t *now, struct error *err)
{
    const char *given = getenv("ROUSE_NOW");
    *now = clock_ms(CLOCK_REALTIME);
    if (given && *given && (!text_to_int(given, now) || *now <= 0 || *now >= CLOCK_END_MS))
        return fail(err, EX_USAGE, "ROUSE_NOW: \"%s\" is not a time in epoch milliseconds", given);
    return true;
}

int64_t deadline_in(int64_t ms)
{
    return clock_ms(CLOCK_MONOTONIC) + ms;
}

int64_t deadline_left(int64_t deadline)
{
    int64_t left = deadline - clock_ms(CLOCK_MONOTONIC);
    return left > 0 ? left : 0;
}

void clock_sleep(int64_t ms)
{
    struct timespec left = {ms / SECOND_MS, ms % SECOND_MS * 1000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

char *clock_format_iso(struct arena *arena, int64_t ms)
{
    char text[64] = "";
    struct tm utc;
    if (gmtime_r(&(time_t){ms / SECOND_MS}, &utc))
        strftime(text, sizeof text, "%FT%T", &utc);
    return text_format(arena, "%s.%03dZ", text, (int)(ms % SECOND_MS));
}

int64_t clock_parse_iso(const char *text)
{
    struct tm fields = {0};
    const char *rest = text ? strptime(text, "%Y-%m-%d", &fields) : NULL;
    if (!rest || (*rest != 'T' && *rest != ' ') ||
        !(rest = strptime(rest + 1, "%H:%M:%S", &fields)))
        return 0;
    int64_t fraction = 0;
    if (*rest == '.') {
        for (int64_t scale = 100; isdigit((unsigned char)*++rest); scale /= 10)
            fraction += (*rest - '0') * scale;
    }
    rest = strptime(rest, "%z", &fields);
    if (!rest || *rest)
        return 0;
    int64_t offset = fields.tm_gmtoff;
    int month = fields.tm_mon; /* which timegm moves on from a day that it does not have */
    int64_t ms = (timegm(&fields) - offset) * SECOND_MS + fraction;
    return fields.tm_mon == month && ms > 0 && ms < CLOCK_END_MS ? ms : 0;
}

int64_t clock_parse_span(const char *text, int64_t max_ms)
{
    static const char *const units[] = {"s", "m", "h", "d", NULL};
    static const int64_t unit_ms[] = {SECOND_MS, MINUTE_MS, HOUR_MS, DAY_MS};
    int unit = name_index(units, text + strspn(text, "0123456789"));
    int64_t count = strtoll(text, NULL, 10);
    return unit >= 0 && count <= max_ms / unit_ms[unit] ? count * unit_ms[unit] : 0;
}

char *clock_format_local(struct arena *arena, int64_t ms, int64_t now)
{
    struct tm then, today;
    char text[64];
    tzset();
    if (!localtime_r(&(time_t){ms / SECOND_MS}, &then) ||
        !localtime_r(&(time_t){now / SECOND_MS}, &today))
        return text_copy(arena, "unknown");
    if (then.tm_year == today.tm_year && then.tm_yday == today.tm_yday)
        strftime(text, sizeof text, "%H:%M", &then);
    else if (llabs(ms - now) < 5 * DAY_MS)
        strftime(text, sizeof text, "%a %H:%M", &then);
    else
        strftime(text, sizeof text, "%e %b %H:%M", &then);
    const char *local = text + (*text == ' ');
    return now && then.tm_gmtoff != today.tm_gmtoff
               ? text_format(arena, "%s %s", local, then.tm_zone)
               : text_copy(arena, local);
}

struct local_zone clock_zone(struct arena *arena, int64_t ms)
{
    struct tm local = {.tm_zone = "UTC"};
    localtime_r(&(time_t){ms / SECOND_MS}, &local);
    return (struct local_zone){text_copy(arena, local.tm_zone), local.tm_gmtoff * SECOND_MS};
}

int64_t clock_zone_change(struct arena *arena, int64_t from_ms, int64_t to_ms)
{
    int64_t offset_ms = clock_zone(arena, from_ms).offset_ms;
    if (clock_zone(arena, to_ms).offset_ms == offset_ms)
        return 0;
    while (to_ms - from_ms > 1) {
        int64_t middle_ms = from_ms + (to_ms - from_ms) / 2;
        *(clock_zone(arena, middle_ms).offset_ms == offset_ms ? &from_ms : &to_ms) = middle_ms;
    }
    return to_ms;
}

static char *two_units(struct arena *arena, int64_t large, const char *large_unit, int64_t small,
                       const char *small_unit)
{
    if (small == 0)
        return text_format(arena, "%lld %s", (long long)large, large_unit);
    return text_format(arena, "%lld %s %lld %s", (long long)large, large_unit, (long long)small,
                       small_unit);
}

char *clock_format_span(struct arena *arena, int64_t ms)
{
    if (ms >= DAY_MS)
        return two_units(arena, ms / DAY_MS, "d", ms % DAY_MS / HOUR_MS, "h");
    if (ms >= HOUR_MS)
        return two_units(arena, ms / HOUR_MS, "h", ms % HOUR_MS / MINUTE_MS, "min");
    if (ms >= MINUTE_MS)
        return two_units(arena, ms / MINUTE_MS, "min", 0, NULL);
    return two_units(arena, ms > 0 ? ms / SECOND_MS : 0, "s", 0, NULL);
}
