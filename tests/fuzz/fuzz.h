/* Each tests/fuzz/<target>_fuzz.c defines fuzz(), which aborts if the product breaks a promise. */
#pragma once

#include "base/arena.h"

#include <assert.h>
#include <string.h>

/* `text` has a NUL after its `length` bytes, and may have more within. */
void fuzz(struct arena *arena, const char *text, size_t length);

/* The path of a file in memory, always the same one, that now holds these bytes. */
const char *fuzz_file(const char *bytes, size_t length);

/* Reads the text after that first line, whole and in two parts. The verdicts must agree. */
void fuzz_transcript(struct arena *arena, const char *first_line, const char *text, size_t length);
