#include "host/errand.h"

#include "base/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DESCRIPTORS_MAX = 1024 };

/* A scheduler waits for a run's output to close, and may signal the run's whole group. */
static void detach(int kept)
{
    setsid();
    for (int fd = 0; fd < DESCRIPTORS_MAX; fd++) {
        if (fd != kept)
            close(fd);
    }
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        open("/dev/null", O_RDWR);
}

bool errand_run(errand *work, const void *about, int64_t wait_ms, struct error *err)
{
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return fail_errno(err, "cannot make a pipe");
    pid_t pid = fork();
    if (pid == 0) {
        struct error failure = {0};
        detach(report[1]);
        if (!work(about, &failure))
            file_write_all(report[1], (const char *)&failure, sizeof failure);
        _exit(0);
    }
    bool ok = pid > 0 || fail_errno(err, "cannot start a process");
    close(report[1]);
    if (ok && poll(&(struct pollfd){.fd = report[0], .events = POLLIN}, 1, (int)wait_ms) > 0) {
        ok = read(report[0], err, sizeof *err) != (ssize_t)sizeof *err;
        waitpid(pid, NULL, 0);
    }
    close(report[0]);
    return ok;
}
