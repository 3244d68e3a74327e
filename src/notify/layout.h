/* Stories and other paragraphs, laid out as one message for a small screen. */
#pragma once

#include "notify/story.h"

/* No message is written longer than this, so that every channel takes it whole. */
enum { MESSAGE_MAX_BYTES = 1800 };

struct draft {
    struct strings lead;    /* paragraphs before the stories */
    struct stories stories; /* those that say the same are told together, the gravest first */
    struct strings tail;    /* paragraphs after them */
    const char *host;
    int64_t now;
};

/* Pure. What does not fit is counted instead; the totals and the host always fit. */
const char *layout_message(struct arena *arena, const struct draft *draft);

/* The text, with the name of the host at its end. */
const char *layout_signed(struct arena *arena, const char *text, const char *host);

/* "12 sessions lost, 9 mid-work, 9 restarts queued", or NULL if none was lost. */
const char *layout_losses(struct arena *arena, struct stories stories);

/* "1 message", "2 messages" */
const char *counted(struct arena *arena, size_t count, const char *noun);
