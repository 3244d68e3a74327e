/* What rouse cannot do for a session, and what would mend that. */
#pragma once

#include "runtime/gap.h"

/* Each is a clause about one session, or NULL for GAP_NONE. */
struct gap_phrase {
    const char *why;  /* "it runs outside tmux" */
    const char *hint; /* "start it in tmux" */
};
struct gap_phrase gap_phrase(struct arena *arena, struct gap gap);

/* "WHY; HINT", or NULL. */
const char *gap_words(struct arena *arena, struct gap gap);
