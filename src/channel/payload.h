/*
 * What one request carries: a topic's oldest message, or one catch-up for its whole backlog. The
 * inbox takes the same, and needs no libcurl.
 */
#pragma once

#include "base/error.h"
#include "channel/outbox.h"
#include "words/passage.h"

struct attachment {
    const char *name, *text;
};

struct payload {
    const char *text;
    bool loud;
    struct messages messages; /* those that are sent if it is; none for a test */

    /* Only for a topic that takes orders. */
    const char *text_without_buttons; /* for a channel that cannot show the one that is advised */
    enum passage_style style;         /* of the passage in its text */
    bool folds;                       /* that may start folded, if it is long */
    struct attachment file;           /* for a channel that takes_files */
};

/*
 * `backlog` is not empty. A catch-up fits max_bytes, and says where the rest can be read. A message
 * that it shortens loses its placing.prompts.
 */
struct payload payload_pack(struct arena *arena, struct messages backlog, size_t max_bytes,
                            int64_t now);

/* The oldest message alone, as it was written. */
struct payload payload_of_first(struct messages backlog);

/* The keys that an inbox line and a webhook's body share: id, ts, topic, host, text and loud. */
const char *payload_json(struct arena *arena, const struct payload *payload, const char *topic,
                         int64_t now);

/* Durable. A message that is already the last line, after a crash, is not written again. */
bool inbox_append(struct arena *arena, const char *state_dir, const char *line, struct error *err);
