#include "host/child.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/secrets.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, COMPLAINT_MAX = 300, END_POLL_MS = 2 };

/* Memory files, not pipes: nothing can block, and a daemon that keeps one open holds nobody up. */
static bool open_streams(const struct child *child, int streams[STREAMS])
{
    for (int i = 0; i < STREAMS; i++) {
        if ((streams[i] = memfd_create("rouse", MFD_CLOEXEC)) < 0)
            return false;
    }
    const char *input = text_or(child->input, "");
    return file_write_all(streams[0], input, strlen(input)) && lseek(streams[0], 0, SEEK_SET) == 0;
}

static const char *read_stream(struct arena *arena, int fd, size_t *length)
{
    off_t size = fd < 0 ? 0 : lseek(fd, 0, SEEK_END);
    *length = size < 0 ? 0 : size > CHILD_OUTPUT_MAX ? CHILD_OUTPUT_MAX : (size_t)size;
    char *text = arena_alloc(arena, *length + 1);
    if (*length > 0 && pread(fd, text, *length, 0) < 0)
        *length = 0;
    return text;
}

static void close_the_rest(posix_spawn_file_actions_t *actions)
{
#if __GLIBC_PREREQ(2, 34)
    posix_spawn_file_actions_addclosefrom_np(actions, STREAMS);
#else
    struct arena arena = {0};
    struct strings names = {0};
    struct error ignored;
    int64_t fd;
    folder_list(&arena, "/proc/self/fd", &names, &ignored);
    LIST_EACH (name, names) {
        if (text_to_int(*name, &fd) && fd >= STREAMS)
            posix_spawn_file_actions_addclose(actions, (int)fd);
    }
    arena_free(&arena);
#endif
}

static bool spawn(struct arena *arena, const struct child *child, const int streams[STREAMS],
                  pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    /* If our own parent left it ignored, the kernel would discard the child's status. */
    signal(SIGCHLD, SIG_DFL);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                                              (child->attached ? 0 : POSIX_SPAWN_SETSID));
    for (int i = 0; i < STREAMS && !child->attached; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    close_the_rest(&actions);
    if (child->cwd)
        posix_spawn_file_actions_addchdir_np(&actions, child->cwd);
    int problem = posix_spawnp(pid, child->argv.items[0], &actions, &attributes,
                               strings_array(arena, child->argv),
                               child->env.count ? strings_array(arena, child->env) : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = problem;
    return problem == 0;
}

static bool has_ended(pid_t pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static bool ends_in_time(pid_t pid, int64_t timeout_ms)
{
    /* Where there are no pidfds, poll only sleeps. */
    struct pollfd exit = {.fd = (int)syscall(SYS_pidfd_open, pid, 0), .events = POLLIN};
    int64_t deadline = deadline_in(timeout_ms);
    while (!has_ended(pid) && deadline_left(deadline) > 0)
        poll(&exit, 1, exit.fd < 0 ? END_POLL_MS : (int)deadline_left(deadline));
    if (exit.fd >= 0)
        close(exit.fd);
    return has_ended(pid);
}

static bool await(struct arena *arena, const struct child *child, pid_t pid, int *status,
                  struct error *err)
{
    bool in_time = child->timeout_ms == 0 || ends_in_time(pid, child->timeout_ms);
    if (!in_time)
        kill(child->attached ? pid : -pid, SIGKILL);
    int raw = 0;
    while (waitpid(pid, &raw, 0) < 0 && errno == EINTR)
        continue;
    *status = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
    return in_time || fail(err, EX_TEMPFAIL, "%s: no answer in %s", path_name(child->argv.items[0]),
                           clock_format_span(arena, child->timeout_ms));
}

bool child_run(struct arena *arena, const struct child *child, struct child_result *result,
               struct error *err)
{
    int streams[STREAMS] = {-1, -1, -1};
    pid_t pid = 0;
    *result = (struct child_result){0};
    fflush(stdout);
    bool ok =
        ((child->attached || open_streams(child, streams)) && spawn(arena, child, streams, &pid)) ||
        fail_errno(err, "cannot run %s", child->argv.items[0]);
    ok = ok && await(arena, child, pid, &result->status, err);
    result->output = read_stream(arena, streams[1], &result->output_length);
    result->errors = read_stream(arena, streams[2], &(size_t){0});
    for (int i = 0; i < STREAMS; i++) {
        if (streams[i] >= 0)
            close(streams[i]);
    }
    return ok;
}

const char *child_output(struct arena *arena, const struct child *child, struct error *err)
{
    struct child_result result;
    if (!child_run(arena, child, &result, err))
        return NULL;
    if (result.status == 0)
        return result.output;
    const char *said = secrets_remove(arena, result.errors, (struct strings){0});
    said = strings_join(arena, text_split(arena, said, '\n'), "; ");
    error_set(err, EX_UNAVAILABLE, "%s exited with %d%s%s", path_name(child->argv.items[0]),
              result.status, *said ? ": " : "", text_clip(arena, said, COMPLAINT_MAX));
    return NULL;
}
