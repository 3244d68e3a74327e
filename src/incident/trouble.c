#include "incident/trouble.h"

static const struct field trouble_fields[] = {
    FIELD(struct trouble, key),
    FIELD(struct trouble, type),
    FIELD(struct trouble, model),
    FIELD(struct trouble, content),
    FIELD(struct trouble, http_status),
    ENUM_FIELD(struct trouble, limit, limit_names),
    ENUM_FIELD(struct trouble, remedy, remedy_names),
    FIELD(struct trouble, since_ms),
    FIELD(struct trouble, resets_ms),
    FIELD(struct trouble, notice_id),
    RECORD_FIELD(struct trouble, runaway, &runaway_shape),
    FIELD(struct trouble, queued),
    FIELD(struct trouble, overruled),
    FIELD(struct trouble, over),
};
const struct shape trouble_shape = SHAPE(struct trouble, trouble_fields);

bool trouble_stands(const struct trouble *trouble)
{
    return trouble->key && !trouble->over;
}

struct trouble trouble_from_error(const struct refusal *refusal)
{
    return (struct trouble){
        .key = refusal->replayed ? NULL : refusal->key,
        .type = text_or(refusal->error_type, "unknown"),
        .model = refusal->model,
        .content = refusal->content,
        .http_status = refusal->http_status,
        .limit = refusal->limit,
        .remedy = refusal->remedy,
        .since_ms = refusal->event_ms,
        .resets_ms = refusal->resets_ms,
    };
}
