/* Claude Code's list of steps. One tool writes it whole; its successors, an item at a time. */
#pragma once

#include "runtime/reader.h"

/* `result` is a line's toolUseResult, of any tool. */
void claude_read_todos(struct reader *reader, const struct outline *result);
