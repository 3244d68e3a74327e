/*
 * No session's files may use up a sweep. One whose visit was slow, or in which the last sweep was
 * stopped, is given a trial: its transcript is read in a process apart. If that fails it is set
 * aside, which is a fault, and no program reads it. Each walk tries one such again.
 *
 * A name is a session's id, or the path of a file whose session is not known yet.
 */
#pragma once

#include "base/clock.h"
#include "watch/sweep.h"

/* A walk looks at every transcript. */
#define WALK_SPACING_MS (5 * MINUTE_MS)

struct aside {
    const struct sweep *sweep;
    int note_fd;         /* says whom the sweep is visiting; -1 if it keeps no such note */
    const char *cleared; /* it has just passed a trial */
    const char *unsaved; /* it has just failed one, and has no row yet to say so */
    int64_t slow_from;   /* a deadline, for the visit that is under way */
};

/* Before the first visit, and after the census. It must reach aside_end. */
struct aside aside_begin(const struct sweep *sweep);
void aside_end(struct aside *aside);

/* Around each visit. The name may change in it, from a path to an id. */
void aside_enter(struct aside *aside, const char *name);
void aside_leave(struct aside *aside, const char *name);

bool aside_holds_file(const struct context *ctx, const char *path);
