/* Codex's own SQLite databases, of which rouse reads the newest generation and writes none. */
#pragma once

#include "runtime/runtime.h"

/* As read_goals in runtime/runtime.h. Only a stalled goal has its cwd, path and `current`. */
bool codex_read_goals(struct arena *arena, const char *root, struct goals *goals,
                      struct error *err);

enum codex_queue {
    CODEX_QUEUE_NONE, /* this Codex has no queue */
    CODEX_QUEUE_FREE,
    CODEX_QUEUE_PENDING /* a message of rouse's for that thread is still in it */
};

bool codex_read_queue(struct arena *arena, const char *root, const char *thread,
                      enum codex_queue *queue, struct error *err);
