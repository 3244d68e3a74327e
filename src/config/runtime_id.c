#include "config/runtime_id.h"

#include <stddef.h>

const char *const runtime_names[] = {"claude", "codex", NULL};
const char *const runtime_root_variables[] = {"CLAUDE_CONFIG_DIR", "CODEX_HOME"};
