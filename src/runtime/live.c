#include "runtime/live.h"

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
    FIELD(struct live, job),
    FIELD(struct live, shared),
    FIELD(struct live, superseded),
    FIELD(struct live, has_subagents),
    FIELD(struct live, subagent_working),
    FIELD(struct live, inbox),
    FIELD(struct live, marker),
};
const struct shape live_shape = SHAPE(struct live, fields);
