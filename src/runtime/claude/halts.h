/* The lines with which Claude Code halts work, though its turn then ends as a finished one does. */
#pragma once

#include "runtime/reader.h"

/* A tool_use block, and a line with a call's result: auto mode may have been unable to check it. */
void claude_note_call(struct reader *reader, const struct outline *block);
void claude_note_check(struct reader *reader, const struct outline *line);

/* The text of an informational line, and a goal_status attachment. */
void claude_read_goal_pause(struct reader *reader, struct json_span notice);
void claude_read_goal_status(struct reader *reader, const struct outline *attachment);
