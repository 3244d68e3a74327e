#include "config/runtime_id.h"

#include <stddef.h>

const char *const runtime_names[] = {"claude", "codex", NULL};
