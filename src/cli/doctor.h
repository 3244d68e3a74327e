/* The checks of `rouse doctor`. They change nothing, and print each finding as they make it. */
#pragma once

#include "session/context.h"

enum grade {
    GRADE_OK,
    GRADE_WARNING, /* rouse works, but not in every case */
    GRADE_PROBLEM
};
enum { GRADE_COUNT = GRADE_PROBLEM + 1 };

struct doctor {
    struct context *ctx;
    struct arena *arena;
    const char *subject; /* of the check under way */
    int findings[GRADE_COUNT];
    bool configured; /* the config has loaded */
};

void found_ok(struct doctor *doctor, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* `cure` says what to do about it. */
void found(struct doctor *doctor, enum grade grade, const char *cure, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Warns if users other than the owner may read or enter it. Returns whether it did. */
bool found_exposed(struct doctor *doctor, const char *path);

/* check_config loads the config and check_state opens the database, for those that follow. */
void check_config(struct doctor *doctor);
void check_channels(struct doctor *doctor);
void check_state(struct doctor *doctor);
void check_schedule(struct doctor *doctor);
void check_ticks(struct doctor *doctor);
void check_roots(struct doctor *doctor);
void check_tmux(struct doctor *doctor);
void check_clients(struct doctor *doctor);
void check_hook(struct doctor *doctor);
void check_gauge(struct doctor *doctor);
void check_sessions(struct doctor *doctor);
