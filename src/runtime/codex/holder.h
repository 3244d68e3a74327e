/* From a process and the threads that it holds to live sessions. */
#pragma once

#include "runtime/live.h"

struct codex_holder {
    const char *root;
    struct process_info process;
    struct lives threads; /* with only session_id, path and marker */
    struct processes all;
};

/* A subagent's thread is no session of its own. `lives` must have its daemons already. */
void codex_holder_add(struct arena *arena, const struct codex_holder *holder, struct lives *lives);
