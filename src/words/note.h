/* What rouse says of itself, and other texts that are about no one session. */
#pragma once

#include "incident/instruction.h"
#include "words/advice.h"

struct note {
    struct strings paragraphs;
    struct advice advice;
};

struct notes {
    struct note *items;
    size_t count;
};

/* `fault` is from fault_words(), on one line. */
struct note note_of_fault(struct arena *arena, const char *fault);

struct note note_of_broken_config(struct arena *arena, const char *problem);
struct note note_of_lost_database(struct arena *arena);
struct note note_of_breaker(const struct context *ctx, int64_t until_ms);

struct note note_of_newcomer(const struct context *ctx, const struct instruction *it);

/* `headline` is that of the oldest message that could not be delivered. */
struct note note_of_undelivered(struct arena *arena, const char *summary, const char *headline);

struct note note_of_test(struct arena *arena, const char *topic);
