#include "runtime/reset_time.h"

#include "base/clock.h"
#include "base/text.h"
#include "runtime/zone.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int64_t offset_at(int64_t ms)
{
    struct tm local;
    return localtime_r(&(time_t){ms / SECOND_MS}, &local) ? local.tm_gmtoff * SECOND_MS : 0;
}

/* The two differ in the hour that is repeated when the clocks go back. */
struct instants {
    int64_t first_ms, last_ms;
};

/* When local clocks show this. A time that they skip is read as if they had not yet changed. */
static struct instants zone_instants(struct tm wall)
{
    int64_t shown_ms = timegm(&wall) * SECOND_MS;
    int64_t old = offset_at(shown_ms - DAY_MS), new = offset_at(shown_ms + DAY_MS);
    bool by_old = offset_at(shown_ms - old) == old, by_new = offset_at(shown_ms - new) == new;
    return (struct instants){shown_ms - (by_new && !by_old ? new : old),
                             shown_ms - (by_new ? new : old)};
}

#define DIGITS "0123456789"

enum {
    UNSAID = -1,
    ZONE_BYTES_MAX = 64,
    EPOCH_DIGITS = 10,
    EPOCH_MS_DIGITS = 13,
    OFFSET_HOURS_MAX = 14
};

/* A date that has passed by no more than this is taken as stale, not as next year's. */
#define STALE_DATE_MS (31 * DAY_MS)

/* A number that lies further from the event than this is no time. */
#define FURTHEST_EPOCH_MS (400 * DAY_MS)

struct stated {
    int year, month, day, weekday, days_ahead; /* as in struct tm, but the year in full */
    int hour, minute, second;
    char zone[ZONE_BYTES_MAX];
    bool offset;  /* `zone` is a fixed offset, and names no file */
    bool numeric; /* the date is all figures, as servers write it and no client does */
};

static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                     "june",     "july",     "august", "september", "october",
                                     "november", "december", NULL};
static const char *const weekdays[] = {"sunday",   "monday", "tuesday",  "wednesday",
                                       "thursday", "friday", "saturday", NULL};

static bool take(const char **at, const char *text)
{
    bool found = strncasecmp(*at, text, strlen(text)) == 0;
    *at += found ? strlen(text) : 0;
    return found;
}

/* Locales put a no-break space, wide or narrow, before "PM". */
static void skip_gap(const char **at)
{
    while (take(at, " ") || take(at, ",") || take(at, "\n") || take(at, "\u00a0") ||
           take(at, "\u202f"))
        continue;
}

static size_t letters(const char *at)
{
    size_t count = 0;
    while (isascii(at[count]) && isalpha(at[count]))
        count++;
    return count;
}

/* A whole word that is at least `shortest` letters of this one. */
static bool take_short(const char **at, const char *word, size_t shortest)
{
    size_t length = letters(*at);
    if (length < shortest || strncasecmp(*at, word, length) != 0)
        return false;
    *at += length;
    skip_gap(at);
    return true;
}

static bool take_word(const char **at, const char *word)
{
    return take_short(at, word, strlen(word));
}

static int take_name(const char **at, const char *const *names)
{
    for (int i = 0; names[i]; i++) {
        if (!take_short(at, names[i], 3))
            continue;
        if (take(at, "."))
            skip_gap(at);
        return i;
    }
    return UNSAID;
}

static int take_number(const char **at, size_t fewest, size_t most)
{
    size_t length = strspn(*at, DIGITS);
    if (length < fewest || length > most)
        return UNSAID;
    int number = (int)strtol(*at, NULL, 10);
    *at += length;
    return number;
}

static int take_day(const char **at)
{
    take_word(at, "the");
    int day = take_number(at, 1, 2);
    if (!take(at, "st") && !take(at, "nd") && !take(at, "rd"))
        take(at, "th");
    skip_gap(at);
    take_word(at, "of");
    return day;
}

static bool take_separator(const char **at)
{
    return take(at, "-") || take(at, "/") || take(at, "年") || take(at, "月");
}

/* "2026-07-04", "07-04", "Jul 4th, 2026" or "4 July"; takes nothing if there is no date. */
static void take_date(const char **at, struct stated *stated)
{
    const char *next = *at, *after_figures = next + strspn(next, DIGITS);
    bool numeric = after_figures > next && take_separator(&after_figures);
    int year, month, day;
    if (numeric) {
        year = take_number(&next, 4, 4);
        take_separator(&next);
        month = take_number(&next, 1, 2) - 1;
        day = take_separator(&next) ? take_number(&next, 1, 2) : UNSAID;
        if (!take(&next, "T"))
            take(&next, "日");
    } else {
        month = take_name(&next, months);
        day = take_day(&next);
        month = month == UNSAID ? take_name(&next, months) : month;
        year = take_number(&next, 4, 4);
    }
    if (month < 0 || day < 0)
        return;
    stated->numeric = numeric;
    stated->year = year;
    stated->month = month;
    stated->day = day;
    skip_gap(&next);
    *at = next;
}

static bool take_time(const char **at, struct stated *stated)
{
    bool noon = take_word(at, "noon");
    if (noon || take_word(at, "midnight")) {
        stated->hour = noon ? 12 : 0;
        return true;
    }
    int hour = take_number(at, 1, 2);
    bool has_minute = take(at, ":");
    stated->minute = has_minute ? take_number(at, 2, 2) : 0;
    stated->second = take(at, ":") ? take_number(at, 2, 2) : 0;
    if (has_minute && **at == '.' && isdigit((unsigned char)(*at)[1]))
        *at += 1 + strspn(*at + 1, DIGITS);
    skip_gap(at);
    bool am = take_word(at, "am") || take(at, "a.m.");
    bool pm = !am && (take_word(at, "pm") || take(at, "p.m."));
    stated->hour = am || pm ? hour % 12 + 12 * pm : hour;
    bool is_hour = am || pm ? hour >= 1 && hour <= 12 : has_minute && hour >= 0 && hour < 24;
    bool is_minute = stated->minute >= 0 && stated->minute < 60;
    bool is_second = stated->second >= 0 && stated->second < 60;
    return is_hour && is_minute && is_second;
}

/* "+0800", "-03:30", "UTC+8" or "GMT-3", kept as the value of TZ that means the same. */
static bool take_offset(const char *at, struct stated *stated)
{
    bool named = take(&at, "UTC") || take(&at, "GMT");
    if (named)
        skip_gap(&at);
    bool east = take(&at, "+");
    /* After a bare time, a dash may as well start the end of a range. */
    bool padded = *at == '-' && (at[1] == '0' || strspn(at + 1, DIGITS) == 4);
    if (!east && !((named || padded || stated->month != UNSAID) && take(&at, "-")))
        return false;
    int both = take_number(&at, 4, 4);
    int hours = both == UNSAID ? take_number(&at, 1, 2) : both / 100;
    int minutes = both != UNSAID ? both % 100 : take(&at, ":") ? take_number(&at, 2, 2) : 0;
    if (hours < 0)
        return false;
    stated->offset = hours <= OFFSET_HOURS_MAX && minutes >= 0 && minutes < 60;
    snprintf(stated->zone, sizeof stated->zone, "OFF%c%d:%d", east ? '-' : '+', hours, minutes);
    return true;
}

/* As a value of TZ. CST, IST and BST are left out, as each is in wide use for several zones. */
static const char *take_known_zone(const char **at)
{
    static const char *const known[][2] = {
        {"Z", "UTC0"},    {"UTC", "UTC0"},    {"GMT", "UTC0"},  {"PST", "PST8"},
        {"PDT", "PDT7"},  {"MDT", "MDT6"},    {"CDT", "CDT5"},  {"EST", "EST5"},
        {"EDT", "EDT4"},  {"CEST", "CEST-2"}, {"MSK", "MSK-3"}, {"HKT", "HKT-8"},
        {"SGT", "SGT-8"}, {"JST", "JST-9"},   {"KST", "KST-9"}, {"Beijing", "CST-8"}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (take_word(at, known[i][0]))
            return known[i][1];
    }
    return take(at, "北京") ? "CST-8" : NULL;
}

static bool take_bracket(const char **at)
{
    return take(at, "(") || take(at, "[") || take(at, "（");
}

/* "China Standard Time (UTC+8)" */
static bool take_explained_zone(const char *at, struct stated *stated)
{
    while (letters(at) && isupper((unsigned char)*at)) {
        at += letters(at);
        skip_gap(&at);
    }
    return take_bracket(&at) && take_offset(at, stated);
}

/*
 * "(Europe/Paris)", an offset, or bare capitals such as "UTC". False if what is there can name no
 * zone.
 */
static bool take_zone(const char *at, struct stated *stated)
{
    skip_gap(&at);
    if (take_offset(at, stated) || take_explained_zone(at, stated))
        return true;
    bool bracketed = take(&at, "(");
    const char *word = at;
    take_bracket(&word);
    const char *known = take_known_zone(&word);
    if (known && (!bracketed || strchr(word, ')'))) {
        stated->offset = true;
        snprintf(stated->zone, sizeof stated->zone, "%s", known);
        return true;
    }
    size_t capitals = strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (!bracketed && (capitals < 2 || capitals < letters(at)) && at[letters(at)] != '/')
        return true;
    size_t length = strcspn(at, bracketed ? ")" : " .,;)]\"'\\\n");
    if (length == 0 || length >= sizeof stated->zone || (bracketed && !at[length]))
        return false;
    memcpy(stated->zone, at, length);
    return true;
}

/* "on Nov 12", straight after the time or after its zone. Leaves `at` where the zone would be. */
static void take_late_date(const char **at, struct stated *stated)
{
    const char *next = *at;
    skip_gap(&next);
    bool zone_first = !take_word(&next, "on");
    if (zone_first) {
        next += strcspn(next, " ");
        skip_gap(&next);
    }
    if (stated->month != UNSAID || (zone_first && !take_word(&next, "on")))
        return;
    int weekday = take_name(&next, weekdays);
    stated->weekday = weekday == UNSAID ? stated->weekday : weekday;
    take_date(&next, stated);
    *at = zone_first ? *at : next;
}

static bool take_moment(const char *at, struct stated *stated)
{
    *stated = (struct stated){.year = UNSAID, .month = UNSAID, .day = UNSAID};
    if (!take_word(&at, "at"))
        take_word(&at, "on");
    stated->days_ahead = take_word(&at, "today") ? 0 : take_word(&at, "tomorrow") ? 1 : UNSAID;
    stated->weekday = take_name(&at, weekdays);
    take_date(&at, stated);
    take_word(&at, "at");
    if (!take_time(&at, stated))
        return false;
    take_late_date(&at, stated);
    return take_zone(at, stated);
}

/* "2 days 3 hours", "2h 30m" */
static int64_t take_span(const char *at)
{
    static const struct {
        const char *name, *brief, *chinese;
        int64_t ms;
    } units[] = {{"weeks", "wks", "周", 7 * DAY_MS},
                 {"days", "d", "天", DAY_MS},
                 {"hours", "hrs", "小时", HOUR_MS},
                 {"minutes", "mins", "分钟", MINUTE_MS},
                 {"seconds", "secs", "秒", SECOND_MS}};
    int64_t span = 0;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        const char *next = at;
        take_word(&next, "and");
        bool one = take_word(&next, "an") || take_word(&next, "a");
        const char *figures = one ? "1" : next;
        int count = one ? 1 : take_number(&next, 1, 7);
        if (count != UNSAID && take(&next, "."))
            next += strspn(next, DIGITS);
        skip_gap(&next);
        if (count != UNSAID &&
            (take_short(&next, units[i].name, 1) || take_short(&next, units[i].brief, 1) ||
             take(&next, units[i].chinese))) {
            skip_gap(&next);
            span += (int64_t)(strtod(figures, NULL) * (double)units[i].ms);
            at = next;
        }
    }
    return take_word(&at, "ago") ? 0 : span;
}

/* The `step`th date that the words could mean, counting from the event's own. */
static bool candidate(const struct stated *stated, struct tm date, int step, struct tm *wall)
{
    *wall = (struct tm){.tm_year = date.tm_year,
                        .tm_mon = date.tm_mon,
                        .tm_mday = date.tm_mday,
                        .tm_hour = stated->hour,
                        .tm_min = stated->minute,
                        .tm_sec = stated->second};
    if (stated->month != UNSAID) {
        wall->tm_year = stated->year == UNSAID ? date.tm_year + step - 1 : stated->year - 1900;
        wall->tm_mon = stated->month;
        wall->tm_mday = stated->day;
        timegm(wall);
        return wall->tm_mon == stated->month && wall->tm_mday == stated->day;
    }
    if (stated->days_ahead != UNSAID)
        wall->tm_mday += stated->days_ahead;
    else if (stated->weekday != UNSAID)
        wall->tm_mday += (stated->weekday - date.tm_wday + 7) % 7 + 7 * step;
    else
        wall->tm_mday += step;
    return true;
}

/* In the zone that has been entered. */
static int64_t resolve(const struct stated *stated, int64_t event_ms)
{
    struct tm date, wall;
    if (!localtime_r(&(time_t){event_ms / SECOND_MS}, &date))
        return 0;
    bool fixed = stated->year != UNSAID || stated->days_ahead != UNSAID;
    for (int step = 0; step < 3; step++) {
        if (!candidate(stated, date, step, &wall))
            continue;
        struct instants at = zone_instants(wall);
        /* Clients cut the seconds off, so a reset in the event's own minute looks past. */
        if (at.first_ms + MINUTE_MS > event_ms)
            return at.first_ms;
        if (at.last_ms + MINUTE_MS > event_ms || fixed ||
            (stated->month != UNSAID && at.last_ms + STALE_DATE_MS > event_ms))
            return at.last_ms;
    }
    return 0;
}

static int64_t in_zone(const struct stated *stated, int64_t event_ms, const char *client_zone)
{
    if (*stated->zone && !stated->offset && !zone_exists(stated->zone))
        return 0;
    struct arena arena = {0};
    const char *ours = zone_enter(&arena, *stated->zone ? stated->zone : client_zone);
    int64_t reset_ms = resolve(stated, event_ms);
    zone_leave(ours);
    arena_free(&arena);
    return reset_ms;
}

/*
 * What follows a lead in a key of a JSON body or a header: "_at", "_in_seconds", "Delay". Gives the
 * unit of a bare number after it, or 0 if that is no span.
 */
static int64_t take_rest_of_key(const char **at)
{
    static const struct {
        const char *word;
        int64_t unit_ms;
    } parts[] = {{"seconds", SECOND_MS},
                 {"secs", SECOND_MS},
                 {"sec", SECOND_MS},
                 {"after", SECOND_MS},
                 {"delay", SECOND_MS},
                 {"in", SECOND_MS},
                 {"ms", 1},
                 {"at", 0},
                 {"time", 0},
                 {"stamp", 0},
                 {"date", 0},
                 {"unix", 0},
                 {"epoch", 0},
                 {"utc", 0},
                 {"s", 0},
                 {"_", 0},
                 {"-", 0}};
    int64_t unit_ms = 0;
    for (size_t i = 0; i < COUNT_OF(parts);) {
        bool found = take(at, parts[i].word);
        unit_ms = found && parts[i].unit_ms ? parts[i].unit_ms : unit_ms;
        i = found ? 0 : i + 1;
    }
    return unit_ms;
}

/* Words that may stand between a lead and its time. */
static void skip_fillers(const char **at)
{
    static const char *const fillers[] = {"automatically", "time",  "is",   "at",    "again",
                                          "daily",         "using", "this", "model", "about",
                                          "approximately", "around"};
    for (size_t i = 0; i < COUNT_OF(fillers);) {
        *at += strspn(*at, ": ~");
        i = take_word(at, fillers[i]) ? 0 : i + 1;
    }
}

/* Whose clock is meant by a time that names no zone. */
struct origin {
    int64_t event_ms;
    const char *zone;
    bool relayed;
};

static int64_t after_prefix(const char *at, struct origin origin)
{
    struct stated stated;
    if (!take(&at, "ting") && !take(&at, "ed"))
        take_word(&at, "d");
    int64_t unit_ms = take_rest_of_key(&at);
    at += strspn(at, "\\\"': =");
    skip_gap(&at);
    skip_fillers(&at);
    bool relative = take_word(&at, "in") || take_word(&at, "after");
    skip_fillers(&at);
    size_t figures = strspn(at, DIGITS);
    if (figures == EPOCH_DIGITS || figures == EPOCH_MS_DIGITS) {
        int64_t ms = strtoll(at, NULL, 10) * (figures == EPOCH_DIGITS ? SECOND_MS : 1);
        return llabs(ms - origin.event_ms) < FURTHEST_EPOCH_MS ? ms : 0;
    }
    if (take_moment(at, &stated))
        return *stated.zone || !(origin.relayed || stated.numeric)
                   ? in_zone(&stated, origin.event_ms, origin.zone)
                   : 0;
    int64_t span = take_span(at);
    if (!span && !relative && figures > 0 && !letters(at + figures))
        span = take_number(&at, 1, 9) * unit_ms;
    return span > 0 ? origin.event_ms + span : 0;
}

/* The clients put these in front of a server's own words. */
static bool is_relayed(const char *text)
{
    return strstr(text, "API Error") || strstr(text, "Request rejected") ||
           strstr(text, "unexpected status") || strstr(text, "last status") ||
           strstr(text, "before completion:") || strchr(text, '{');
}

int64_t reset_in_text(const char *text, int64_t event_ms, const char *zone)
{
    static const char *const prefixes[] = {
        "reset",   "try again", "regain access", "retry",         "refresh", "renew",
        "restore", "resume",    "available",     "window starts", "until",   "please wait",
        "将在",    "将于",      "请在",          "请于"};
    if (!text)
        return 0;
    const char *bar = strrchr(text, '|');
    if (bar && strspn(bar + 1, DIGITS) == EPOCH_DIGITS)
        return strtoll(bar + 1, NULL, 10) * SECOND_MS;
    struct origin origin = {event_ms, zone, is_relayed(text)};
    for (const char *at = text; *at && event_ms > 0; at++) {
        for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
            const char *next = at;
            int64_t reset_ms = take(&next, prefixes[i]) ? after_prefix(next, origin) : 0;
            if (reset_ms > 0 && reset_ms < CLOCK_END_MS)
                return reset_ms;
        }
    }
    return 0;
}
