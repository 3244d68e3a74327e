/* Tokens and secret URLs: read when they are needed, and kept out of every error. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* The secret given in place, else the file's one word, else NULL. An error never quotes it. */
bool secret_read(struct arena *arena, const char *in_place, const char *file, const char **secret,
                 struct error *err);

/* What a service or a command said, as one short line without the secrets or any part of one. */
const char *secret_scrub(struct arena *arena, const char *said, struct strings secrets);
