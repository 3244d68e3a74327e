/* The clients that rouse watches. */
#pragma once

enum runtime_id { RUNTIME_CLAUDE, RUNTIME_CODEX };
enum { RUNTIME_COUNT = RUNTIME_CODEX + 1 };

extern const char *const runtime_names[];
