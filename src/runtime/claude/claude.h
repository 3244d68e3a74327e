/* Claude Code. */
#pragma once

#include "runtime/runtime.h"

extern const struct runtime claude_runtime;
extern const struct format claude_format;
