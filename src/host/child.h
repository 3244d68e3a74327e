/* Child processes: an argv and a deadline, never a shell, and none of our descriptors. */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum { CHILD_OUTPUT_MAX = 1024 * 1024 };

struct child {
    struct strings argv; /* argv[0] is looked up in our own PATH */
    struct strings env;  /* the whole environment; empty means ours */
    const char *cwd;     /* NULL means ours */
    const char *input;   /* its stdin; NULL means empty */
    bool attached;       /* it shares our stdin, stdout and stderr, and nothing is captured */
    int64_t timeout_ms;  /* 0 means none, which is for attached children only */
};

struct child_result {
    int status;           /* the exit status, or 128 + the signal */
    const char *output;   /* stdout, cut at CHILD_OUTPUT_MAX */
    const char *errors;   /* stderr, likewise */
    size_t output_length; /* for one that has NULs in it */
};

/*
 * Runs the child to its end. Fails if it could not start, or (EX_TEMPFAIL) had to be killed at
 * the deadline; any exit status is a success here.
 */
bool child_run(struct arena *arena, const struct child *child, struct child_result *result,
               struct error *err);

/* Its stdout. A status other than 0 fails with EX_UNAVAILABLE and what it wrote on stderr. */
const char *child_output(struct arena *arena, const struct child *child, struct error *err);
