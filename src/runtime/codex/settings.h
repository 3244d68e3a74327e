/* The few strings that rouse needs from a root's config.toml. */
#pragma once

#include "base/text.h"

/* The value of each `key = "…"` in the text, in whatever table it stands. */
struct strings codex_settings_in(struct arena *arena, const char *toml, const char *key);

/* The same for a file in the root; none if it cannot be read. */
struct strings codex_settings(struct arena *arena, const char *root, const char *file,
                              const char *key);
