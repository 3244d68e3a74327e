/* The checks of `rouse doctor`. They change nothing, and print each finding as they make it. */
#pragma once

#include "cli/command.h"

enum grade {
    GRADE_OK,
    GRADE_WARNING, /* rouse works, but not in every case */
    GRADE_PROBLEM
};
enum { GRADE_COUNT = GRADE_PROBLEM + 1 };

struct checkup {
    struct context *ctx;
    struct arena *arena;
    const char *subject; /* of the check under way */
    int findings[GRADE_COUNT];
};

void found_ok(struct checkup *checkup, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* `mend` says what to do about it. */
void found(struct checkup *checkup, enum grade grade, const char *mend, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Warns if users other than the owner may read or enter it. Returns whether it did. */
bool found_exposed(struct checkup *checkup, const char *path);

/* checkup_files.c. The first two load the config and open the state for those after them. */
void check_config(struct checkup *checkup);
void check_state(struct checkup *checkup);
void check_schedule(struct checkup *checkup);
void check_ticks(struct checkup *checkup);
void check_channels(struct checkup *checkup);

/* checkup_machine.c */
void check_roots(struct checkup *checkup);
void check_tmux(struct checkup *checkup);
void check_clients(struct checkup *checkup);
void check_gauge(struct checkup *checkup);

/* checkup_sessions.c */
void check_sessions(struct checkup *checkup);
