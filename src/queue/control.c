#include "queue/control.h"

static const struct field fields[] = {
    FIELD(struct control, id),
    FIELD(struct control, paused_ms),
    FIELD(struct control, ticked_ms),
    FIELD(struct control, breaker_until_ms),
    FIELD(struct control, breaker_wake_id),
};
static const struct table table = {"control", SHAPE(struct control, fields)};

struct control control_load(struct db *db, struct arena *arena)
{
    const struct control *control = table_find(db, arena, &table, SQL(""));
    return control ? *control : (struct control){.id = 1};
}

void control_save(struct db *db, struct control *control)
{
    table_save(db, &table, control);
}

bool queue_is_armed(const struct config *config)
{
    return config->resume_queue.enabled && !config->resume_queue.dry_run;
}
