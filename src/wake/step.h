/* What the two halves of a resume-tick share. */
#pragma once

#include "queue/review.h"

struct step {
    const struct context *ctx;
    struct census census;
    struct conditions conditions; /* without those of an entry's account */
    struct strings hung_sockets;  /* tmux servers that did not answer in this run */
    bool woke;
};

/* One entry and its session, read together. */
struct subject {
    struct observation seen;
    struct entry *entry;
    struct situation situation;
};

/*
 * Observes the entry's session, then loads and reviews the entry in a transaction that it leaves
 * open. Returns whether the entry is still open.
 */
bool step_review(const struct step *step, struct arena *arena, const struct entry *stale,
                 struct subject *subject);

/* Settles an earlier wake, and closes the window of a launch that failed. */
bool step_settle(struct step *step, struct arena *arena, const struct entry *stale,
                 struct error *err);

/* Takes a queued entry through its gates, and wakes it if they are open and none has been woken. */
bool step_advance(struct step *step, struct arena *arena, const struct entry *stale,
                  struct error *err);
