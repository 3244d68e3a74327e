#include "runtime/runtime.h"

#include "base/text.h"

#define DECLARE(id, name, ...) extern const struct runtime name##_runtime;
EACH_RUNTIME(DECLARE)

const struct runtime *runtime_of(enum runtime_id id)
{
#define ADDRESS(id, name, ...) &name##_runtime,
    static const struct runtime *const runtimes[] = {EACH_RUNTIME(ADDRESS)};
    return runtimes[id];
}

static const char *const live_status_names[] = {"unstated", "idle",   "busy", "background",
                                                "asking",   "dialog", NULL};

static const struct field fields[] = {
    FIELD(struct live, session_id),
    FIELD(struct live, cwd),
    FIELD(struct live, path),
    RECORD_FIELD(struct live, process, &process_shape),
    RECORD_FIELD(struct live, pane, &pane_shape),
    ENUM_FIELD(struct live, status, live_status_names),
    FIELD(struct live, status_ms),
    FIELD(struct live, version),
    FIELD(struct live, on_terminal),
    FIELD(struct live, job),
    FIELD(struct live, shared),
    FIELD(struct live, in_service),
    FIELD(struct live, superseded),
    FIELD(struct live, contested),
    FIELD(struct live, has_subagents),
    FIELD(struct live, subagent_working),
    FIELD(struct live, subagent_ms),
    FIELD(struct live, inbox),
    FIELD(struct live, marker),
    FIELD(struct live, background_id),
    FIELD(struct live, hook_folder),
    FIELD(struct live, hooks),
    FIELD(struct live, memo),
};
const struct shape live_shape = SHAPE(struct live, fields);

const char *const veil_names[] = {"", "record", "lock", "nameless", NULL};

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
