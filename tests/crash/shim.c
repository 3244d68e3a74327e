/*
 * Preloaded into rouse's programs, this counts every call that changes the world, and kills the
 * process just before one of them. CRASH_LOG is a file that gets a line for each call, across
 * processes. CRASH_AT is the number of the fatal one.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LINE_BYTES = 16 };

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static void reach(const char *call)
{
    const char *program = program_invocation_short_name, *log = getenv("CRASH_LOG");
    const char *fatal = getenv("CRASH_AT");
    if (!log || !fatal || (strcmp(program, "rouse") != 0 && strcmp(program, "notify-flush") != 0))
        return;
    char line[LINE_BYTES + 1];
    snprintf(line, sizeof line, "%-*s\n", LINE_BYTES - 1, call);
    int fd = open(log, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    REAL(write)(fd, line, LINE_BYTES);
    long number = lseek(fd, 0, SEEK_CUR) / LINE_BYTES;
    close(fd);
    if (number == strtol(fatal, NULL, 10))
        raise(SIGKILL);
}

#define COUNTED(type, name, parameters, arguments) \
    type name parameters                           \
    {                                              \
        reach(#name);                              \
        __typeof__(&(name)) real = REAL(name);     \
        return real arguments;                     \
    }

COUNTED(ssize_t, write, (int fd, const void *data, size_t size), (fd, data, size))
COUNTED(ssize_t, pwrite64, (int fd, const void *data, size_t size, off64_t at),
        (fd, data, size, at))
COUNTED(ssize_t, send, (int fd, const void *data, size_t size, int flags), (fd, data, size, flags))
COUNTED(int, rename, (const char *from, const char *to), (from, to))
COUNTED(int, unlink, (const char *path), (path))
COUNTED(int, posix_spawnp,
        (pid_t * pid, const char *file, const posix_spawn_file_actions_t *actions,
         const posix_spawnattr_t *attributes, char *const argv[], char *const env[]),
        (pid, file, actions, attributes, argv, env))

/* The death of a process loses nothing that the kernel holds, so the disk need not be awaited. */
int fsync(int fd)
{
    (void)fd;
    reach("fsync");
    return 0;
}

int fdatasync(int fd)
{
    return fsync(fd);
}

long syscall(long number, ...)
{
    va_list args;
    long words[6];
    va_start(args, number);
    for (int i = 0; i < 6; i++)
        words[i] = va_arg(args, long);
    va_end(args);
    if (number == SYS_pidfd_send_signal)
        reach("signal");
    return REAL(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
