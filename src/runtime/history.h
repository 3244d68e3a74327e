/*
 * The list of typed prompts that a client keeps for its up arrow. It is apart from the transcripts,
 * so it still shows that a client is in use when those have moved or changed.
 */
#pragma once

#include "base/text.h"

struct history {
    struct typed_prompt {
        const char *session_id; /* NULL if the client does not say */
        int64_t at_ms;          /* by the real clock */
    } * items;
    size_t count;
};

/* The keys of each JSON line. Without `time`, only the last line counts, as of the file's time. */
struct history_keys {
    const char *text, *session_id, *time;
    int64_t unit_ms;
};

/* The latest, oldest first, less the client's own commands. What cannot be read is empty. */
struct history history_read(struct arena *arena, const char *path, struct history_keys keys);
