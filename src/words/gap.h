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

/* For a say to a session whose `prompt_is_peers`. */
#define AS_PEERS_WORDS                                                                            \
    "rouse cannot type into it, so it will get your text as a message from another session, and " \
    "not as yours"
