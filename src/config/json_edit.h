/*
 * Changing one value in JSON text that a person wrote. Every other byte stays, and what is added
 * follows the indentation and line ends around it. The text must be a valid JSON object.
 */
#pragma once

#include "base/json.h"

/* Sets the member at that path of keys, making the objects on the way. `value` is JSON. */
char *json_edit_set(struct arena *arena, const char *text, struct strings path, const char *value);

/* Adds an item to the array at that path, making the array if there is none. */
char *json_edit_append(struct arena *arena, const char *text, struct strings path,
                       const char *value);

/* Takes out a member or item of `container`. Both were parsed from this very text. */
char *json_edit_remove(struct arena *arena, const char *text, struct json container,
                       struct json value);

/* A JSON string. */
char *json_quote(struct arena *arena, const char *bytes);
