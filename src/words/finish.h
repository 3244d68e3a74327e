/* What is said of work that has ended: see session/finish.h. */
#pragma once

#include "session/finish.h"
#include "words/advice.h"
#include "words/failure.h"

/* The line that the Continue button sends. */
#define CONTINUE_LINE "Go on with the work that is left."

/* "finished after 12 min", or "stopped after 12 min with work left, 3 of 7 done" */
const char *work_words(struct arena *arena, const struct work *work, const struct work_left *left);

/* The same with " with a question for you", if it has one. */
const char *finish_words(struct arena *arena, const struct finish *finish);

/* "Next: “Run the tests”"; NULL if no item is open, or it may not be quoted. */
const char *next_item_words(const struct context *ctx, const struct work_left *left);

/* The end of its last reply, in quotation marks; NULL if there is none, or it may not be quoted. */
const char *reply_quote(const struct context *ctx, const struct work *work, size_t max_bytes);

/* For one that needs the owner. */
struct advice finish_advice(const struct context *ctx, const struct session *session,
                            const struct finish *finish);
