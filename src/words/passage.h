/* Somebody else's text in a message. Each line is marked, so that none can pass for rouse's own. */
#pragma once

#include "base/text.h"

#define PASSAGE_MARK "│ "

/* With its heading and a note, a part of this size fits every chat. */
enum { PASSAGE_PART_BYTES = 2900 };

/* How a service that has styles is to set it, in place of the marks. */
enum passage_style { PASSAGE_AS_MARKED, PASSAGE_PROSE, PASSAGE_DIFF, PASSAGE_SCREEN };

/* Marked, and then as text_shown gives it. */
const char *passage_marked(struct arena *arena, const char *text, size_t max_bytes, bool *uncut);

/* All of it, as messages that each start with the headline. Only the text decides their number. */
struct strings passage_parts(struct arena *arena, const char *headline, const char *text);

/* A message in three pieces, of which the second is its first passage without the marks. */
struct passage_split {
    const char *before, *passage, *after;
};

struct passage_split passage_split(struct arena *arena, const char *message);
