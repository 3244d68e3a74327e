/* Claude Code's calls and results, as runtime/repeats.h takes them. */
#pragma once

#include "runtime/reader.h"

/* `block` is a tool_use. */
void claude_follow_call(struct reader *reader, const struct outline *block);

/* A user line that holds `count` results. */
void claude_follow_results(struct reader *reader, const struct outline *line, int64_t count);

/* A line of a subagent's transcript, of which nothing else is needed but its tokens. */
void claude_follow_subagent(struct reader *reader, const struct outline *line);
