/* What in one observation deserves a notice. Pure. */
#pragma once

#include "session/board.h"
#include "session/observation.h"

struct trouble {
    enum notice_kind kind;
    const char *key;
    const char *error_type;
    const char *model;
    int64_t event_ms, resets_ms;
    enum remedy remedy;
    const char *headline; /* the summary after "peer · runtime — " */
    const char *content;
    bool standing; /* it is how the session is now, not an earlier refusal of the same spell */
    bool replayed;
};

struct troubles {
    struct trouble *items;
    size_t count;
};

/* `asking`: a prompt shows on the screen of a client that does not report its prompts. */
struct troubles troubles_of(struct arena *arena, const struct observation *seen, bool asking,
                            const struct notices_config *config, int64_t now);

/* Whether only the screen can tell a long tool call from a prompt that waits for the owner. */
bool troubles_need_screen(const struct observation *seen, const struct notices_config *config,
                          int64_t now);
