/* The versions of each client that rouse is tested on. */
#pragma once

#include "base/text.h"
#include "config/runtime_id.h"

/* One line of releases. docs/operations.md says which tests those at its ends have passed. */
struct tested_versions {
    enum runtime_id runtime;
    const char *oldest, *newest;
    const char *pinned; /* those that all the live tests run on, with spaces between them */
};

/* Oldest first for each client. It ends with {0}. */
extern const struct tested_versions tested_versions[];

enum version_fit {
    VERSION_UNKNOWN,
    VERSION_PINNED,
    VERSION_BETWEEN, /* from the oldest to the newest of its line */
    VERSION_OLDER,
    VERSION_NEWER
};

/* The line that a version belongs to, or else the nearest. */
const struct tested_versions *version_line(enum runtime_id runtime, const char *version);

/* `version` may be NULL. */
enum version_fit version_fit(enum runtime_id runtime, const char *version);

/* The "0.177.3" in "codex-cli 0.177.3-alpha"; NULL if there is no such number, or no text. */
const char *version_in(struct arena *arena, const char *text);
