/* The queue's own switches and clock. */
#pragma once

#include "config/config.h"
#include "store/table.h"

struct control {
    int64_t id;
    int64_t paused_ms; /* since when; 0 if it is not paused */
    int64_t ticked_ms; /* the last run of resume-tick */
    int64_t breaker_until_ms;
    int64_t breaker_wake_id; /* failures up to this wake have already opened the breaker once */
};

struct control control_load(struct db *db, struct arena *arena);
void control_save(struct db *db, struct control *control);

/* Whether the config lets wakes really happen. */
bool queue_is_armed(const struct config *config);
