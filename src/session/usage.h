/*
 * What each account's provider last said of its plan, window by window, and the course of each.
 * Only a holder of locks/sweep writes it.
 */
#pragma once

#include "runtime/usage.h"
#include "session/census.h"

/* One window of one account, from one reset to the next. */
struct usage_window {
    int64_t id;
    const char *root;
    struct figure latest;
    int64_t earlier_permille, earlier_ms; /* the figure before that; 0 if there was none */
    int64_t warned_ms;   /* when a fresh figure was first seen at warnPercent, or 0 */
    int64_t reserved_ms; /* likewise inside the reserve. Growing stale does not undo either. */
};

struct usage_windows {
    struct usage_window *items;
    size_t count;
};

/* Pure */

bool figure_is_over(const struct figure *figure, int64_t now);
bool figure_is_high(const struct figure *figure, const struct usage_config *config);
bool figure_is_stale(const struct figure *figure, const struct usage_config *config, int64_t now);

/* How much is left before the reserve: 0 or less inside it. */
int64_t figure_room(const struct figure *figure, const struct usage_config *config);

/* Whether the window is inside the reserve, so that rouse holds back until its reset. */
bool window_is_reserved(const struct usage_window *window, const struct usage_config *config,
                        int64_t now);

/* The window after a newer figure. It has no id if that is of the next one. */
struct usage_window window_after(const struct usage_window *window, struct figure figure);

/* The window with `warned_ms` and `reserved_ms` brought up to date. */
struct usage_window window_judged(struct usage_window window, const struct usage_config *config,
                                  int64_t now);

/* How long after its latest figure the next is wanted: sooner as it nears the reserve. */
int64_t window_refresh_ms(const struct usage_window *window, const struct usage_config *config);

struct usage_point {
    int64_t at_ms, permille;
};

struct usage_course {
    struct usage_point *items;
    size_t count;
};

/*
 * An estimate of when it would be used up at the pace of the hour before its latest figure. 0 if
 * that is not before its reset, or too little is known.
 */
int64_t window_estimated_end_ms(const struct usage_window *window, struct usage_course course);

/* Stored */

/* Those that are not over: the whole plan's first, each by its reset. `root` is NULL for every
 * account's. */
struct usage_windows usage_windows_of(const struct context *ctx, struct arena *arena,
                                      const char *root);

/* Oldest first. It ends with the latest figure. */
struct usage_course usage_course_of(const struct context *ctx, const struct usage_window *window);

/* Each of these opens a transaction if it changes anything. */

/* Keeps the figures that are newer than what is known. */
void usage_take(const struct context *ctx, struct arena *arena, const char *root,
                struct figures figures);

/* The same for those that a transcript has gained. `before` may be NULL. */
void usage_take_transcript(const struct context *ctx, struct arena *arena,
                           const struct account *account, const struct transcript *before,
                           const struct transcript *transcript);

/* Forgets the account's windows, but for those that `kept` has a figure of. */
void usage_forget(const struct context *ctx, const char *root, struct figures kept);

/* Drops the windows that are over, and judges the rest. */
void usage_review(const struct context *ctx);
