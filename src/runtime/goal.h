/* An objective that the client keeps working on by itself. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum goal_status {
    GOAL_ACTIVE,
    GOAL_PAUSED,
    GOAL_COMPLETE,
    GOAL_BLOCKED,
    GOAL_USAGE_LIMITED,
    GOAL_BUDGET_LIMITED
};

/* The client's own words: "active", "usage_limited"… */
extern const char *const goal_status_names[];

struct goal {
    const char *session_id;
    const char *id;
    const char *objective;
    enum goal_status status;
    int64_t updated_ms;
    const char *cwd;
    const char *path; /* the thread's transcript */
    bool current;     /* no newer thread, a subagent's aside, has been used in that folder */
};

struct goals {
    struct goal *items;
    size_t count;
};

/* NULL if that session has none. */
const struct goal *goals_find(struct goals goals, const char *session_id);

enum goal_verb { GOAL_RESUME, GOAL_CLEAR, GOAL_PAUSE };
extern const char *const goal_verb_names[];
