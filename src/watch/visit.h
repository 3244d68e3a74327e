/*
 * A sweep's work on one session: observe it, judge a death, save it, post its
 * stops, tell the queue.
 */
#pragma once

#include "session/census.h"
#include "session/machine.h"
#include "session/session.h"

/* What all the visits of one sweep share. */
struct round {
    const struct context *ctx;
    struct census census;
    struct machine last, next;
    bool rebooted;
    bool walking;               /* this sweep looks at every transcript */
    int64_t horizon_ms;         /* older stops count only in sessions that are alive */
    struct processes processes; /* read when first needed */
    struct pids fence;
    struct replies {
        struct reply {
            const char *root, *model;
            int64_t at_ms;
        } * items;
        size_t count;
    } replies; /* the newest for each account and model */
};

/*
 * `lead` is what is known of a session that may have no row yet: its id, runtime and root, and
 * any path with its written_ms. It leaves a transaction open if it changed anything.
 */
void visit(struct round *round, const struct session *lead);
