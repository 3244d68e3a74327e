/* A peer's envFile: NAME=value lines, as a shell or systemd would take them, but never expanded. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Gives NAME=value with the last line first. An error names the line, never its content. */
bool env_file_read(struct arena *arena, const char *path, struct strings *variables,
                   struct error *err);
