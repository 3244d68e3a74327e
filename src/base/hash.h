/* A quick hash, for telling whether some bytes are the same as before. It is not for secrets. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* An earlier hash as the `seed` makes one of several pieces. */
uint32_t bytes_hash(const char *bytes, size_t length, uint32_t seed);
