/* The grammar and the limits that jsmn does not check. Used by json.c alone. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* Counts the tokens that jsmn will need for this one JSON value, or says where it goes wrong. */
bool json_check(const char *text, size_t length, int *tokens, struct error *err);
