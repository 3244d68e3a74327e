/* The clients that rouse watches. */
#pragma once

enum runtime_id { RUNTIME_CLAUDE, RUNTIME_CODEX };
enum { RUNTIME_COUNT = RUNTIME_CODEX + 1 };

extern const char *const runtime_names[];

/* The variable that moves a client's root: CLAUDE_CONFIG_DIR or CODEX_HOME. */
extern const char *const runtime_root_variables[];
