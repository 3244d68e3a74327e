/* Reading the logs back, rotated files included. It takes no lock, and a rotation loses no row. */
#pragma once

#include "store/events.h"

struct log_row {
    int64_t seq;
    const char *ev;
    const char *line; /* one JSON object, as it stands in the log */
};

struct log_rows {
    struct log_row *items;
    size_t count;
};

/* A place in the logs, and what is wanted after it. */
struct log_reader {
    const char *state_dir;
    int64_t after[LOG_COUNT]; /* a seq for each log; INT64_MAX leaves that log out */
    const char *about;        /* only rows of this peer, or of sessions whose id starts so */
};

struct log_reader log_reader_after(const char *state_dir, int64_t seq);

/*
 * The last `most` of the rows up to seq `until`, oldest first. The reader moves past all of those
 * rows. Lines that are no row are passed over.
 */
bool log_read(struct arena *arena, struct log_reader *reader, int64_t until, size_t most,
              struct log_rows *rows, struct error *err);
