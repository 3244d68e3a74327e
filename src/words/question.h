/* What a session asks, in words for its owner and as JSON. */
#pragma once

#include "runtime/asking.h"
#include "session/context.h"
#include "words/passage.h"

/* Room for a question in a list, and in a message. */
enum { QUESTION_BRIEF_BYTES = 600, QUESTION_MESSAGE_BYTES = 1200 };

/* A clause with none of the conversation's words: "asks to run a command". */
const char *question_words(struct arena *arena, const struct asking *asking);

/* The same of a prompt that has closed: "asked to run a command". */
const char *question_past_words(struct arena *arena, const struct asking *asking);

/* Any folder and subagent, and then the command, edit, plan or questions; NULL without `quote`. */
const char *question_text(const struct context *ctx, const struct asking *asking);

/* That as a passage. *whole, unless it is NULL, says whether it is all that a yes would agree to.
 */
struct strings question_lines(const struct context *ctx, const struct asking *asking,
                              size_t max_bytes, bool *whole);

/* The same on one short line; NULL without `quote`, for NULL, or if nothing is known. */
const char *question_gist(const struct context *ctx, const struct asking *asking);

/* Writes the member `asking`, or nothing for NULL. */
void question_put(const struct context *ctx, struct json_writer *writer,
                  const struct asking *asking);

/* For a terminal, which can allow a prompt that is not whole; NULL if nothing is left out. */
const char *question_gap_note(const struct asking *asking);

/* Why only its terminal can answer it; NULL if rouse can. */
const char *question_obstacle(struct arena *arena, const struct asking *asking);
