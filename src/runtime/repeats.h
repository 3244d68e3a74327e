/*
 * Whether a model goes in circles, followed in a fixed amount of state. A step is one response: its
 * calls with their results, or else its words. It is a repeat if it is like one of the last few.
 */
#pragma once

#include "base/json.h"
#include "base/record.h"

/* Two for each step of the longest circle that is found. */
enum { REPEAT_MARKS = 16 };

/* What the repeated steps consist of. */
enum repeated { REPEATED_NOTHING, REPEATED_WORDS, REPEATED_CALLS };
extern const char *const repeated_names[];

/* The repeats in a row, with nothing new and no wait among them. */
struct streak {
    int64_t times;
    int64_t since_ms;
    enum repeated kind;
    struct strings calls; /* the first few, such as "Bash: git status", without their secrets */
};
extern const struct shape streak_shape;

struct repeats {
    struct streak streak;
    int64_t marks[REPEAT_MARKS]; /* hashes of the latest steps that were new */
    int64_t next_mark;           /* the index of the oldest */
    int64_t last_ms;             /* when the latest step or turn ended */
    int64_t turn_ended_ms;       /* 0 unless it is between turns */
    bool turn_has_step;

    /* The step under way. */
    int64_t calls_mark, results_mark, words_mark;
    int64_t open_calls;
    int64_t called_ms; /* its first call */
    bool has_new_call, sleeps, may_block;
};
extern const struct shape repeats_shape;

/* Whether the streak has gone on for long enough, or fast enough, to be no accident. */
bool repeats_run_away(const struct repeats *repeats);

/* Somebody has given the model something new to go on. */
void repeats_forget(struct repeats *repeats);

/* `input` is an object, or a string that holds one. */
void repeats_call(struct repeats *repeats, struct arena *arena, struct json_span tool,
                  struct json_span input, int64_t at_ms);

/* If this is false, the text of a result makes no difference, and need not be looked for. */
bool repeats_await_results(const struct repeats *repeats);

/* The result of the last open call ends the step. */
void repeats_result(struct repeats *repeats, struct json_span output, int64_t at_ms);

/* The words of a response. They count only if it has no calls. */
void repeats_say(struct repeats *repeats, struct json_span text);

/* Ends a step that had no calls. */
void repeats_end_step(struct repeats *repeats, int64_t at_ms);

void repeats_end_turn(struct repeats *repeats, int64_t at_ms);

/* The client has begun a turn by itself, as for a goal. The last is a step, if it had none. */
void repeats_next_turn(struct repeats *repeats, int64_t at_ms);
