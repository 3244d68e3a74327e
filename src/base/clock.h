/*
 * Time, always in milliseconds; an instant of 0 means "absent". Decisions never read these
 * clocks: they are given a `now`, which ROUSE_NOW can replace.
 */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>
#include <time.h>

#define SECOND_MS INT64_C(1000)
#define MINUTE_MS (60 * SECOND_MS)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)

/* The start of the year 10000. An instant read from outside is refused from here on. */
#define CLOCK_END_MS INT64_C(253402300800000)

int64_t clock_ms(clockid_t clock);
int64_t timespec_ms(struct timespec time);

int64_t earlier_of(int64_t a, int64_t b);
int64_t later_of(int64_t a, int64_t b);

/* ROUSE_NOW if it is set, else the real time. */
bool clock_now(int64_t *now, struct error *err);

/* A deadline is an instant on the monotonic clock. */
int64_t deadline_in(int64_t ms);
int64_t deadline_left(int64_t deadline);
void clock_sleep(int64_t ms);

/* "2026-07-15T21:10:00.000Z" */
char *clock_format_iso(struct arena *arena, int64_t ms);

/* An RFC 3339 instant, or 0. */
int64_t clock_parse_iso(const char *text);

/* A span such as "90m", "12h" or "7d"; 0 if the text is none, or one of over max_ms. */
int64_t clock_parse_span(const char *text, int64_t max_ms);

/*
 * Local time, as short as is clear from `now`: "08:33", "Tue 08:33", "4 Jul 08:33". One from the
 * other side of a change of the clocks names its zone: "01:30 CET".
 */
char *clock_format_local(struct arena *arena, int64_t ms, int64_t now);

/* The machine's time zone at that instant. */
struct local_zone {
    const char *name; /* "CET" */
    int64_t offset_ms;
};
struct local_zone clock_zone(struct arena *arena, int64_t ms);

/* When its offset changes between those instants, which are too near for two changes; else 0. */
int64_t clock_zone_change(struct arena *arena, int64_t from_ms, int64_t to_ms);

/* "45 s", "12 min", "3 h 5 min", "2 d 4 h" */
char *clock_format_span(struct arena *arena, int64_t ms);
