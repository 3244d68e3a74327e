/* What the reaper remembers of a session between sweeps. There are marks only under pressure. */
#pragma once

#include "base/clock.h"
#include "reap/guards.h"

/* A marked session is proven idle again after this long, and then reaped. */
#define MARK_RIPE_MS MINUTE_MS

struct mark {
    const char *session_id;
    int64_t marked_ms; /* when it was first proven idle; 0 if it is not */
    enum guard guard;  /* what kept it at the last look */
    int64_t memory_kb;
    bool audited; /* would-reap has been logged */
};

/* A blank one if there is none. */
struct mark mark_load(struct db *db, struct arena *arena, const char *session_id);

/* Writes only if it differs from the stored one. */
void mark_save(struct db *db, struct mark *mark);

/* Drops the marks of dead sessions, or all of them. */
void marks_drop(struct db *db, bool all);
