#include "base/lock.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum { RETRY_MS = 10 };

bool lock_take(struct lock *lock, const char *path, int64_t wait_ms, struct error *err)
{
    *lock = (struct lock){0};
    int fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail_errno(err, "%s", path);
    int64_t deadline = deadline_in(wait_ms);
    while (flock(fd, LOCK_EX | LOCK_NB) != 0) {
        bool ok = errno == EWOULDBLOCK || fail_errno(err, "%s", path);
        if (!ok || deadline_left(deadline) == 0) {
            close(fd);
            return ok;
        }
        clock_sleep(RETRY_MS);
    }
    *lock = (struct lock){.held = true, .fd = fd};
    return true;
}

bool lock_require(struct lock *lock, const char *path, int64_t wait_ms, struct error *err)
{
    return lock_take(lock, path, wait_ms, err) &&
           (lock->held || fail(err, EX_TEMPFAIL, "%s: held by another rouse command", path));
}

void lock_release(struct lock *lock)
{
    if (lock->held)
        close(lock->fd);
    lock->held = false;
}

bool lock_is_taken(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool taken = flock(fd, LOCK_SH | LOCK_NB) != 0;
    close(fd);
    return taken;
}
