#include "runtime/repeats.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/secrets.h"

#include <ctype.h>

/* A runaway has repeated itself this often for this long, or else as often as FAST_TIMES. */
enum { SLOW_TIMES = 10, FAST_TIMES = 100 };
#define SLOW_SPAN_MS (10 * MINUTE_MS)

/* A call that takes this long may be a script that sleeps. */
#define WAITING_CALL_MS (10 * SECOND_MS)
/* So is one whose name starts like these, unless it returns at once. */
static const char *const blocking_tools[] = {"wait",    "sleep",      "Sleep",
                                             "Monitor", "TaskOutput", "write_stdin"};
/* A client that rests this long between turns is keeping to a schedule. */
#define RESTING_MS (30 * SECOND_MS)
/* A step that comes later than this says nothing either way. */
#define LATE_STEP_MS (90 * SECOND_MS)

enum { CALLS_NAMED = 3, CALL_BYTES = 120, SEARCHED_BYTES = 1024, PARSED_BYTES_MAX = 64 * 1024 };

const char *const repeated_names[] = {"nothing", "words", "calls", NULL};

static const struct field streak_fields[] = {
    FIELD(struct streak, times),
    FIELD(struct streak, since_ms),
    ENUM_FIELD(struct streak, kind, repeated_names),
    FIELD(struct streak, calls),
};
const struct shape streak_shape = SHAPE(struct streak, streak_fields);

#define MARK(index) FIELD_AS("m" #index, struct repeats, marks[index])

/* clang-format off */
static const struct field fields[] = {
    RECORD_FIELD(struct repeats, streak, &streak_shape),
    MARK(0), MARK(1), MARK(2), MARK(3), MARK(4), MARK(5), MARK(6), MARK(7),
    MARK(8), MARK(9), MARK(10), MARK(11), MARK(12), MARK(13), MARK(14), MARK(15),
    FIELD(struct repeats, next_mark),
    FIELD(struct repeats, last_ms),
    FIELD(struct repeats, turn_ended_ms),
    FIELD(struct repeats, turn_has_step),
    FIELD(struct repeats, calls_mark),
    FIELD(struct repeats, results_mark),
    FIELD(struct repeats, words_mark),
    FIELD(struct repeats, open_calls),
    FIELD(struct repeats, called_ms),
    FIELD(struct repeats, has_new_call),
    FIELD(struct repeats, sleeps),
    FIELD(struct repeats, may_block),
};
/* clang-format on */
const struct shape repeats_shape = SHAPE(struct repeats, fields);

bool repeats_run_away(const struct repeats *repeats)
{
    const struct streak *streak = &repeats->streak;
    bool has_lasted = repeats->last_ms - streak->since_ms >= SLOW_SPAN_MS;
    return streak->times >= (has_lasted ? SLOW_TIMES : FAST_TIMES);
}

void repeats_forget(struct repeats *repeats)
{
    *repeats = (struct repeats){.last_ms = repeats->last_ms, .turn_has_step = true};
}

/* Marks */

static uint32_t mark_of(struct json_span span, uint32_t seed)
{
    return bytes_hash(span.start, span.length, seed);
}

/* A model words a call's description anew at each try. */
static uint32_t mark_of_input(struct json_span input, uint32_t seed)
{
    struct outline members;
    if (!outline_take(&members, input))
        return mark_of(input, seed);
    for (size_t i = 0; i < members.count; i++) {
        if (!span_is(members.members[i].key, "description"))
            seed = mark_of(members.members[i].value, seed);
    }
    return seed;
}

/* Returns whether it was known. 0 stands for an empty place. */
static bool remember(struct repeats *repeats, uint32_t mark)
{
    for (size_t i = 0; i < REPEAT_MARKS; i++) {
        if (repeats->marks[i] == (mark | 1))
            return true;
    }
    size_t oldest = (size_t)repeats->next_mark % REPEAT_MARKS;
    repeats->marks[oldest] = mark | 1;
    repeats->next_mark = (int64_t)(oldest + 1) % REPEAT_MARKS;
    return false;
}

/* Calls */

/* "sleep 30", "sleep $DELAY", "time.sleep(5)"; and not a search for the word. */
static bool has_sleep(struct json_span input)
{
    static const char word[] = "sleep";
    const char *end = input.start + (input.length < SEARCHED_BYTES ? input.length : SEARCHED_BYTES);
    for (const char *at = input.start; (at = memmem(at, (size_t)(end - at), word, strlen(word)));) {
        at += strlen(word);
        const char *span = at + strspn(at, " (\\\",");
        if (span > at && span < end && (isdigit((unsigned char)*span) || *span == '$'))
            return true;
    }
    return false;
}

/* Its first argument, which in every client is the command, the file or the pattern. */
static const char *gist_of(struct arena *arena, struct json_span input)
{
    struct json value = span_parse(arena, input);
    const char *held = json_text(arena, value);
    struct json first = json_first(held ? json_of(arena, held) : value);
    if (json_type(first) == JSON_ARRAY)
        return strings_join(arena, json_strings(arena, first), " ");
    return text_or(json_text(arena, first), held);
}

static void name_call(struct streak *streak, struct arena *arena, const char *tool,
                      struct json_span input)
{
    const char *gist = input.length <= PARSED_BYTES_MAX ? gist_of(arena, input) : NULL;
    const char *call = gist && *gist ? text_format(arena, "%s: %s", tool, gist) : tool;
    struct strings calls = {0};
    call = secrets_remove(arena, call, (struct strings){0});
    call = text_clip(arena, text_one_line(arena, call), CALL_BYTES);
    if (streak->calls.count >= CALLS_NAMED || strings_contain(streak->calls, call))
        return;
    strings_extend(arena, &calls, streak->calls);
    LIST_ADD(arena, &calls, call);
    streak->calls = calls;
}

void repeats_call(struct repeats *repeats, struct arena *arena, struct json_span tool,
                  struct json_span input, int64_t at_ms)
{
    uint32_t mark = mark_of_input(input, mark_of(tool, 0));
    if (repeats->open_calls++ == 0)
        repeats->called_ms = at_ms;
    repeats->turn_ended_ms = 0;
    repeats->calls_mark = (uint32_t)(repeats->calls_mark + mark);
    if (!remember(repeats, mark)) {
        repeats->has_new_call = true;
        repeats->streak = (struct streak){0};
        return;
    }
    repeats->sleeps |= has_sleep(input);
    for (size_t i = 0; i < COUNT_OF(blocking_tools); i++)
        repeats->may_block |= span_starts(tool, blocking_tools[i]);
    /* Naming is slow, so it is done for one circle, just before the streak could be a runaway. */
    int64_t since_naming = repeats->streak.times - (SLOW_TIMES - 1);
    if (since_naming >= 0 && since_naming < REPEAT_MARKS / 2)
        name_call(&repeats->streak, arena,
                  text_or(json_text(arena, span_parse(arena, tool)), "shell"), input);
}

bool repeats_await_results(const struct repeats *repeats)
{
    return repeats->open_calls > 0 && !repeats->has_new_call;
}

/* Steps */

static void count(struct repeats *repeats, enum repeated kind, int64_t began_ms)
{
    struct streak *streak = &repeats->streak;
    if (began_ms - repeats->last_ms >= LATE_STEP_MS)
        return;
    if (streak->times++ == 0)
        streak->since_ms = began_ms;
    streak->kind = kind > streak->kind ? kind : streak->kind;
}

static void close_step(struct repeats *repeats, int64_t at_ms)
{
    repeats->calls_mark = repeats->results_mark = repeats->words_mark = 0;
    repeats->open_calls = repeats->called_ms = 0;
    repeats->has_new_call = repeats->sleeps = repeats->may_block = false;
    repeats->last_ms = later_of(repeats->last_ms, at_ms);
    repeats->turn_has_step = true;
}

void repeats_result(struct repeats *repeats, struct json_span output, int64_t at_ms)
{
    if (repeats->open_calls <= 0)
        return;
    if (repeats_await_results(repeats))
        repeats->results_mark = (uint32_t)(repeats->results_mark + mark_of(output, 0));
    if (--repeats->open_calls > 0)
        return;
    int64_t waiting_ms = repeats->may_block ? SECOND_MS : WAITING_CALL_MS;
    bool has_waited = repeats->sleeps || at_ms - repeats->called_ms >= waiting_ms;
    uint32_t mark = (uint32_t)repeats->calls_mark * 31 + (uint32_t)repeats->results_mark;
    if (!repeats->has_new_call && !has_waited && remember(repeats, mark))
        count(repeats, REPEATED_CALLS, repeats->called_ms);
    else
        repeats->streak = (struct streak){0};
    close_step(repeats, at_ms);
}

void repeats_say(struct repeats *repeats, struct json_span text)
{
    repeats->words_mark = mark_of(text, 0) | 1;
}

void repeats_end_step(struct repeats *repeats, int64_t at_ms)
{
    if (remember(repeats, (uint32_t)repeats->words_mark))
        count(repeats, repeats->words_mark ? REPEATED_WORDS : REPEATED_NOTHING, at_ms);
    else
        repeats->streak = (struct streak){0};
    close_step(repeats, at_ms);
}

void repeats_end_turn(struct repeats *repeats, int64_t at_ms)
{
    repeats->turn_ended_ms = at_ms;
}

void repeats_next_turn(struct repeats *repeats, int64_t at_ms)
{
    int64_t ended_ms = repeats->turn_ended_ms;
    if (!ended_ms)
        return;
    if (at_ms - ended_ms >= RESTING_MS)
        repeats_forget(repeats);
    else if (!repeats->turn_has_step)
        repeats_end_step(repeats, ended_ms);
    close_step(repeats, ended_ms);
    repeats->turn_ended_ms = 0;
    repeats->turn_has_step = false;
}
