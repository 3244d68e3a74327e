/* What one request carries: a topic's oldest message, or one catch-up for its whole backlog. */
#pragma once

#include "notify/outbox.h"

struct parcel {
    const char *text;
    bool loud;
    struct messages messages; /* those that are sent if it is; none for a test */
};

/* Pure. `backlog` is not empty. A catch-up fits max_bytes, and says where the rest can be read. */
struct parcel parcel_pack(struct arena *arena, struct messages backlog, size_t max_bytes,
                          int64_t now);

/* The oldest message alone, as it was written. */
struct parcel parcel_of_first(struct messages backlog);
