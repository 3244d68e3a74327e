#include "runtime/goal.h"

#include "base/text.h"

const char *const goal_status_names[] = {"active",        "paused",         "complete", "blocked",
                                         "usage_limited", "budget_limited", NULL};
const char *const goal_verb_names[] = {"resume", "clear", "pause", NULL};

const struct goal *goals_find(struct goals goals, const char *session_id)
{
    LIST_EACH (goal, goals) {
        if (text_equal(goal->session_id, session_id))
            return goal;
    }
    return NULL;
}
