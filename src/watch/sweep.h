/* What one sweep knows while it goes from session to session. */
#pragma once

#include "session/census.h"
#include "session/launch.h"
#include "session/machine.h"
#include "session/session.h"
#include "session/supply.h"

struct sweep {
    const struct context *ctx;
    struct census census;
    struct machine last, next;
    int64_t real_ms;          /* when it began, by the real clock */
    struct strings recovered; /* sessions that a lost database had promised to wake */
    bool rebooted;
    bool missed;                /* a file could not be read, or its holder not be looked for */
    bool walking;               /* this sweep looks at every transcript */
    int64_t horizon_ms;         /* older stops count only in sessions that are alive */
    struct processes processes; /* read when first needed */
    struct pids fence;
    struct journal journal; /* likewise */
    struct site_lists sites;
    struct profile profile;
    struct inheritances inheritances;
    struct replies {
        struct model_reply {
            const char *root, *model;
            int64_t at_ms;
            int64_t asked_ms; /* the latest request that has been answered since the last sweep */
        } * items;
        size_t count;
    } replies; /* the newest for each account and model */
};

/* Reads `processes` and `fence`, the first time. */
struct processes sweep_processes(struct sweep *sweep);
