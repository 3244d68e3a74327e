#include "session/board.h"

const char *const notice_kind_names[] = {"peer-mute", "peer-goal-stalled", "peer-waiting", NULL};

static const struct field notice_fields[] = {
    FIELD(struct notice, id),
    FIELD(struct notice, personality),
    ENUM_FIELD(struct notice, runtime, runtime_names),
    ENUM_FIELD(struct notice, kind, notice_kind_names),
    FIELD(struct notice, error_type),
    FIELD(struct notice, model),
    FIELD(struct notice, resets_ms),
    ENUM_FIELD(struct notice, remedy, remedy_names),
    FIELD(struct notice, summary),
    FIELD(struct notice, content),
    FIELD(struct notice, session_id),
    FIELD(struct notice, root),
    FIELD(struct notice, created_ms),
    FIELD(struct notice, last_ms),
    FIELD(struct notice, expires_ms),
    FIELD(struct notice, count),
    FIELD(struct notice, recovered_ms),
    FIELD(struct notice, reminder),
};
const struct table notice_table = {"notices", SHAPE(struct notice, notice_fields)};

static const struct field stop_fields[] = {
    FIELD(struct stop, id),
    FIELD(struct stop, session_id),
    ENUM_FIELD(struct stop, kind, notice_kind_names),
    FIELD(struct stop, key),
    FIELD(struct stop, error_type),
    FIELD(struct stop, event_ms),
    FIELD(struct stop, resets_ms),
    FIELD(struct stop, notice_id),
    FIELD(struct stop, seen_ms),
    FIELD(struct stop, admitted),
    FIELD(struct stop, over_ms),
};
const struct table stop_table = {"stops", SHAPE(struct stop, stop_fields)};

const char *notice_label(struct arena *arena, int64_t id)
{
    return text_format(arena, "n%lld", (long long)id);
}
