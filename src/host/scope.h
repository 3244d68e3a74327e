/* systemd kills what a unit leaves in its cgroup. A program in a scope of its own escapes that. */
#pragma once

#include "base/text.h"

/* The words that give the program after them a scope; none unless this is a user's unit. */
struct strings scope_words(struct arena *arena);
