/* Rollout files by their names and first lines: sessions/YYYY/MM/DD/rollout-TIME-THREAD.jsonl. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* The first thread id in a file's name, or NULL. */
const char *codex_thread_in_name(struct arena *arena, const char *name);

/* False if its first line cannot be read. */
bool codex_rollout_is_subagent(const char *path);

/* As find_transcript in runtime/runtime.h. An archived thread cannot be resumed, so it has none. */
bool codex_find_rollout(struct arena *arena, const char *root, const char *thread,
                        const char **path, struct error *err);
