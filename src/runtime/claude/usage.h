/* Claude Code's figures, which only its /usage fetches, and the tokens in its transcripts. */
#pragma once

#include "runtime/reader.h"
#include "runtime/usage.h"

extern const struct runtime_usage claude_usage;

/* The `count` of its format. */
void claude_count_tokens(struct reader *reader, const struct outline *line);
