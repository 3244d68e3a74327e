/* Kernel locks on files. None can go stale, and no child process inherits one. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* Starts as {0}, which is not held. */
struct lock {
    bool held;
    int fd;
};

/* Waits up to wait_ms. Another holder is not a failure: the call succeeds with `held` false. */
bool lock_take(struct lock *lock, const char *path, int64_t wait_ms, struct error *err);

/* The same, but failing with EX_TEMPFAIL unless the lock is now held. */
bool lock_require(struct lock *lock, const char *path, int64_t wait_ms, struct error *err);

void lock_release(struct lock *lock);

/* Whether anybody holds it now. Creates nothing. */
bool lock_is_taken(const char *path);
