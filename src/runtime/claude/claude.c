#include "runtime/claude/claude.h"

const struct runtime claude_runtime = {
    .id = RUNTIME_CLAUDE,
    .program = "claude",
    .format = &claude_format,
    .folder = "projects",
    .depth = 1,
};
