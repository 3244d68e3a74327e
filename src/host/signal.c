#include "host/signal.h"

#include "base/clock.h"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The identity is checked after the descriptor is open, which closes the race with pid reuse. */
static int open_process(struct process process)
{
    struct process_info info;
    struct error ignored;
    int fd = process.pid > 1 ? (int)syscall(SYS_pidfd_open, (pid_t)process.pid, 0) : -1;
    if (fd < 0 || (process_read(process.pid, &info, &ignored) && process_equal(info.id, process)))
        return fd;
    close(fd);
    return -1;
}

bool process_signal(struct process process, int signal_number)
{
    int fd = open_process(process);
    if (fd < 0)
        return false;
    bool sent = syscall(SYS_pidfd_send_signal, fd, signal_number, NULL, 0) == 0;
    close(fd);
    return sent;
}

bool process_await_end(struct process process, int64_t deadline)
{
    struct pollfd end = {.fd = open_process(process), .events = POLLIN};
    if (end.fd >= 0) {
        poll(&end, 1, (int)deadline_left(deadline));
        close(end.fd);
    }
    return !process_exists(process);
}
