/* The API's bearer token. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* The file's first line, without the blanks around it. An empty one fails with EX_CONFIG. */
const char *token_read(struct arena *arena, const char *path, struct error *err);
