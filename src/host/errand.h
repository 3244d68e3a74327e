/* Work that may take longer than a run has, done by a copy of this process that can outlast it. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef bool errand(const void *about, struct error *err);

/*
 * Fails as `work` does, if that ends within wait_ms. Otherwise it succeeds and leaves the work to
 * go on unwatched, so that needs deadlines of its own. It has none of our descriptors or locks.
 */
bool errand_run(errand *work, const void *about, int64_t wait_ms, struct error *err);
