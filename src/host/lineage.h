/* Which processes a process has come from. */
#pragma once

#include "host/process.h"

/* The process itself, its parent, and so on, as far as they are in sight. */
struct processes process_lineage(struct arena *arena, int64_t pid);

bool process_descends_from(struct arena *arena, int64_t pid, struct process ancestor);
