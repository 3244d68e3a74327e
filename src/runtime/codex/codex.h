/* Codex. */
#pragma once

#include "runtime/runtime.h"

extern const struct runtime codex_runtime;
extern const struct format codex_format;
