/* The reading part of the runtime table, for clients that append to one JSONL file a session. */
#pragma once

#include "base/json.h"
#include "runtime/runtime.h"

/* Among the *.jsonl files that lie `depth` folders below `folder`. */
struct changed_sessions jsonl_find_changes(struct arena *arena, const char *folder, int depth,
                                           struct change_query query);

bool jsonl_has_changed(const char *path, int64_t modified_ms);
bool jsonl_can_read(const char *path);

/*
 * As `read`, for the file of any client that has a `format`. A file that was not seen before, or
 * was truncated or replaced, is met from its end. One with no whole line yet has no session_id.
 * If there is too much for READING_SHARE_MS, it passes over all but the end.
 */
bool transcript_read(struct arena *arena, const char *path, struct transcript *transcript,
                     struct refusals *met, struct error *err);

/*
 * Gives `visit` each line and where it starts, until that returns false. It begins at `from`, the
 * start of a line, or if that is negative with the first line within so many bytes of the end.
 */
bool jsonl_scan(const char *path, int64_t from,
                bool (*visit)(void *state, const struct outline *line, int64_t offset), void *state,
                struct error *err);
