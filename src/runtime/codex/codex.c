#include "runtime/codex/codex.h"

const struct runtime codex_runtime = {
    .id = RUNTIME_CODEX,
    .program = "codex",
    .format = &codex_format,
    .folder = "sessions",
    .depth = 3,
};
