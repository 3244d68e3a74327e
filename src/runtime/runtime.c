#include "runtime/runtime.h"

#include "runtime/claude/claude.h"
#include "runtime/codex/codex.h"

const struct runtime *runtime_of(enum runtime_id id)
{
    static const struct runtime *const runtimes[RUNTIME_COUNT] = {
        [RUNTIME_CLAUDE] = &claude_runtime,
        [RUNTIME_CODEX] = &codex_runtime,
    };
    return runtimes[id];
}
