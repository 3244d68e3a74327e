/* Two texts compared line by line, for a person to read. Its time is linear in their length. */
#pragma once

#include "base/text.h"

/*
 * Every line of both, each after a newline: "- " and one that goes, "+ " and one that comes, or two
 * spaces and one that stays. A long change may show lines that stay as going and coming again.
 * Either text may be NULL.
 */
char *line_diff(struct arena *arena, const char *before, const char *after);
