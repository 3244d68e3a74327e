/* What one run of a command works with. */
#pragma once

#include "base/file.h"
#include "base/naps.h"
#include "config/config.h"
#include "session/asker.h"
#include "store/db.h"

struct context {
    struct arena *arena; /* lasts for the run */
    struct config config;
    const char *state_dir;
    const char *host_dir; /* ROUSE_HOST_DIR, or NULL */
    struct db *db;
    int64_t now;      /* for every decision of the run */
    struct naps naps; /* the machine's latest, up to the start of the run */
    int64_t deadline; /* when to leave the rest to the next run (base/clock.h) */
    struct asker by;  /* who gave the order that is being carried out, if anybody did */
    const struct phrasing *phrasing; /* see incident/phrasing.h */
    bool off_schedule;               /* a sweep that an order begins with, which is no tick */
    bool verbose;
    bool unquoted; /* what is being worded is for a topic without `quote` */
    bool dry_run;  /* `db` is a private copy, and nothing outside it may be touched */
};

/* The same run, for wording what may leave the machine without the conversation's words. */
struct context context_unquoted(const struct context *ctx);

/*
 * Every phrase takes the conversation's own words (a command, question, reply or goal) through
 * this. It gives NULL if they are empty, or may not be said.
 */
const char *quotable(const struct context *ctx, const char *words);

/* The `by` of an event. */
const char *context_by(const struct context *ctx);

/* A path inside the state folder, such as "locks/act". */
const char *context_path(const struct context *ctx, const char *name);

/* For a mark that must be made though the state folder takes none. Other users share its folder. */
const char *context_memory_path(const struct context *ctx, const char *name);

/*
 * For a scheduled run: tries locks/NAME for a moment, and sets *go_on to whether it may go on. A
 * dry run takes no lock, and always may.
 */
bool context_try_lock(const struct context *ctx, const char *name, struct lock *lock, bool *go_on,
                      struct error *err);

/* For the owner's command: waits for longer than any scheduled run can hold it. */
bool context_require_lock(const struct context *ctx, const char *name, struct lock *lock,
                          struct error *err);

/* One line on stdout under -v. */
void explain(const struct context *ctx, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
