#include "runtime/goal.h"

const char *const goal_status_names[] = {"active",        "paused",         "complete", "blocked",
                                         "usage_limited", "budget_limited", NULL};
const char *const goal_verb_names[] = {"resume", "clear", "pause", NULL};
