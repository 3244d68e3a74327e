/* Unguessable text, for tokens. */
#pragma once

#include "base/arena.h"

/* That many lower-case hexadecimal digits. */
char *random_hex(struct arena *arena, size_t digits);
