/* The parts of the reader of Claude Code's transcripts. */
#pragma once

#include "runtime/format.h"

/* An assistant line that has isApiErrorMessage. */
void claude_read_error(struct reading *reading, const struct outline *line);

/* A line of the client's own that may be about its wait for the reset. */
void claude_read_wait(struct reading *reading, struct json_span notice);

/* Work that outlasts a turn begins in a tool's result, and most ends in a notification. */
void claude_read_tool_result(struct reading *reading, struct json_span span);
void claude_read_notification(struct reading *reading, struct json_span text);

void claude_read_queue(struct reading *reading, const struct outline *line);
void claude_empty_queue(struct reading *reading);
