/* Finding Codex threads and their holders. The contracts are those of runtime/runtime.h. */
#pragma once

#include "runtime/runtime.h"

bool codex_find_live(struct arena *arena, const struct live_query *query, struct lives *lives,
                     struct error *err);
enum residue codex_residue(struct arena *arena, const struct live *last_seen);
