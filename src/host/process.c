#include "host/process.h"

#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

enum { WORDS_MAX_BYTES = 4 * 1024 * 1024 };

/* Field numbers of /proc/PID/stat, as in proc(5). */
enum {
    STAT_PARENT = 4,
    STAT_GROUP,
    STAT_SESSION,
    STAT_TERMINAL,
    STAT_FOREGROUND,
    STAT_USER_TIME = 14,
    STAT_CHILDREN_SYSTEM_TIME = 17,
    STAT_START = 22
};

static const struct field fields[] = {FIELD(struct process, pid), FIELD(struct process, start)};
const struct shape process_shape = SHAPE(struct process, fields);

static int64_t ticks_ms(int64_t ticks)
{
    return ticks * SECOND_MS / sysconf(_SC_CLK_TCK);
}

/* Into the caller's buffer, as a sweep reads one for every process. */
static bool read_small(int64_t pid, const char *name, char *text, size_t size, struct error *err)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%lld/%s", (long long)pid, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? -1 : read(fd, text, size - 1);
    bool ok = got >= 0 || fail_errno(err, "%s", path);
    if (fd >= 0)
        close(fd);
    text[ok ? got : 0] = '\0';
    return ok;
}

static bool fail_missing(int64_t pid, struct error *err)
{
    errno = ESRCH;
    return fail_errno(err, "process %lld", (long long)pid);
}

bool process_read(int64_t pid, struct process_info *info, struct error *err)
{
    char text[1024];
    if (!read_small(pid, "stat", text, sizeof text, err))
        return err->cause == EPERM && !process_is_ours(pid) ? fail_missing(pid, err) : false;
    /* The name may hold any character, so it ends at the last bracket. */
    char *name = strchr(text, '('), *rest = strrchr(text, ')');
    if (!name || !rest || strlen(rest) < 3 || rest[2] == 'Z' || rest[2] == 'X')
        return fail_missing(pid, err);
    *info = (struct process_info){.id.pid = pid, .stopped = rest[2] == 'T' || rest[2] == 't'};
    snprintf(info->name, sizeof info->name, "%.*s", (int)(rest - name - 1), name + 1);
    int64_t field[STAT_START + 1] = {0};
    rest += 3;
    for (int i = STAT_PARENT; i <= STAT_START; i++)
        field[i] = strtoll(rest, &rest, 10);
    info->id.start = field[STAT_START];
    info->parent = field[STAT_PARENT];
    info->group = field[STAT_GROUP];
    info->session = field[STAT_SESSION];
    info->terminal = field[STAT_TERMINAL];
    info->foreground_group = field[STAT_FOREGROUND];
    for (int i = STAT_USER_TIME; i <= STAT_CHILDREN_SYSTEM_TIME; i++)
        info->cpu_ms += ticks_ms(field[i]);
    return true;
}

bool process_is_out_of_sight(const struct error *err)
{
    return error_is_missing(err) || err->cause == EACCES || err->cause == EPERM;
}

bool process_equal(struct process a, struct process b)
{
    return a.pid == b.pid && a.start == b.start;
}

const char *process_label(struct arena *arena, const struct process_info *info)
{
    return text_format(arena, "%lld %lld %s", (long long)info->id.pid, (long long)info->id.start,
                       info->name);
}

const char *process_from_label(const char *label, struct process *process)
{
    char *rest;
    process->pid = strtoll(label, &rest, 10);
    process->start = strtoll(rest, &rest, 10);
    return process->pid > 0 && *rest == ' ' ? rest + 1 : NULL;
}

bool process_exists(struct process process)
{
    struct process_info info;
    struct error err;
    if (!process_read(process.pid, &info, &err))
        return !error_is_missing(&err);
    return process_equal(info.id, process);
}

bool process_is_ours(int64_t pid)
{
    char path[64];
    struct stat info;
    snprintf(path, sizeof path, "/proc/%lld", (long long)pid);
    return stat(path, &info) == 0 && info.st_uid == geteuid();
}

int64_t process_started_ms(struct process process)
{
    return clock_ms(CLOCK_REALTIME) - clock_ms(CLOCK_BOOTTIME) + ticks_ms(process.start);
}

int64_t process_first_started_ms(void)
{
    struct process_info first;
    struct error hidden;
    return process_read(1, &first, &hidden) ? ticks_ms(first.id.start) : 0;
}

static bool read_words(struct arena *arena, int64_t pid, const char *name, struct strings *words,
                       struct error *err)
{
    size_t length = 0;
    const char *path = text_format(arena, "/proc/%lld/%s", (long long)pid, name);
    const char *text = file_read(arena, path, WORDS_MAX_BYTES, &length, err);
    *words = (struct strings){0};
    for (size_t at = 0; text && at < length; at += strlen(text + at) + 1)
        LIST_ADD(arena, words, text + at);
    return text != NULL;
}

bool process_arguments(struct arena *arena, int64_t pid, struct strings *argv, struct error *err)
{
    return read_words(arena, pid, "cmdline", argv, err);
}

bool process_environment(struct arena *arena, int64_t pid, struct strings *variables,
                         struct error *err)
{
    return read_words(arena, pid, "environ", variables, err);
}

char *process_link(struct arena *arena, int64_t pid, const char *name)
{
    static const char deleted[] = " (deleted)";
    char path[96], target[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%lld/%s", (long long)pid, name);
    ssize_t length = readlink(path, target, sizeof target - 1);
    if (length < 0)
        return NULL;
    target[length] = '\0';
    return text_slice(arena, target,
                      (size_t)length - (text_ends(target, deleted) ? strlen(deleted) : 0));
}

char *process_cwd(struct arena *arena, int64_t pid)
{
    return process_link(arena, pid, "cwd");
}

char *process_executable(struct arena *arena, int64_t pid)
{
    return process_link(arena, pid, "exe");
}

char *process_own_program(struct arena *arena, int64_t pid)
{
    return text_format(arena, "/proc/%lld/exe", (long long)pid);
}

bool path_is_transient(const char *path)
{
    return text_starts(path, "/dev/") || text_starts(path, "/proc/");
}

char *sibling_program(struct arena *arena, const char *name)
{
    /* Not realpath: after an upgrade the link still names the folder, but no file. */
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return text_copy(arena, name);
    return path_join(arena, path_parent(arena, self), name);
}

static bool connect_to(int fd, struct process listener, const char *path, struct error *err)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (strlen(path) >= sizeof address.sun_path)
        return fail(err, EX_UNAVAILABLE, "%s: too long a path for a socket", path);
    memcpy(address.sun_path, path, strlen(path));
    if (connect(fd, (struct sockaddr *)&address, sizeof address) != 0 ||
        getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
        return fail_errno(err, "%s", path);
    return peer.pid == listener.pid ||
           fail(err, EX_REFUSED, "%s: another process listens there", path);
}

int process_connect(struct process listener, const char *path, struct error *err)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0) {
        error_set_errno(err, "%s", path);
    } else if (!connect_to(fd, listener, path, err)) {
        close(fd);
        fd = -1;
    }
    return fd;
}

int64_t process_listening_at(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    struct ucred peer;
    socklen_t size = sizeof peer;
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return 0;
    bool known = connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
                 getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
    close(fd);
    return known ? peer.pid : 0;
}

int64_t process_anonymous_kb(int64_t pid)
{
    char text[256], *rest;
    struct error ignored;
    if (!read_small(pid, "statm", text, sizeof text, &ignored) || !(rest = strchr(text, ' ')))
        return 0;
    int64_t resident = strtoll(rest, &rest, 10);
    int64_t file_backed = strtoll(rest, &rest, 10);
    return (resident - file_backed) * (sysconf(_SC_PAGESIZE) / 1024);
}

bool processes_list(struct arena *arena, struct processes *all, struct error *err)
{
    struct arena scratch = {0};
    struct strings names;
    bool ok = folder_list(&scratch, "/proc", &names, err);
    *all = (struct processes){0};
    LIST_EACH (name, names) {
        int64_t pid;
        struct process_info info;
        if (!ok || !text_to_int(*name, &pid))
            continue;
        if (process_read(pid, &info, err))
            LIST_ADD(arena, all, info);
        else
            ok = process_is_out_of_sight(err);
    }
    arena_free(&scratch);
    return ok;
}

const struct process_info *processes_find(struct processes all, int64_t pid)
{
    LIST_EACH (info, all) {
        if (info->id.pid == pid)
            return info;
    }
    return NULL;
}

bool pids_contain(struct pids pids, int64_t pid)
{
    LIST_EACH (listed, pids) {
        if (*listed == pid)
            return true;
    }
    return false;
}

struct processes processes_tree(struct arena *arena, struct processes all, struct process root,
                                struct pids fenced)
{
    struct processes tree = {0};
    const struct process_info *top = processes_find(all, root.pid);
    if (top && process_equal(top->id, root))
        LIST_ADD(arena, &tree, *top);
    for (size_t i = 0; i < tree.count && tree.count <= all.count; i++) {
        struct process parent = tree.items[i].id;
        LIST_EACH (info, all) {
            /* The list is not read in one instant, and no child is older than its parent. */
            if (info->parent == parent.pid && info->id.start >= parent.start &&
                !pids_contain(fenced, info->id.pid))
                LIST_ADD(arena, &tree, *info);
        }
    }
    return tree;
}

#define TERM_WAIT_MS (2 * SECOND_MS)
#define KILL_WAIT_MS SECOND_MS

enum { END_POLL_MS = 5 };

/* -1 before Linux 5.3, and in some sandboxes. */
static int open_process(struct process process)
{
    return (int)syscall(SYS_pidfd_open, (pid_t)process.pid, 0);
}

bool process_await_end(struct process process, int64_t deadline)
{
    /* poll only sleeps on a descriptor of -1. */
    struct pollfd end = {.fd = open_process(process), .events = POLLIN};
    while (process_exists(process) && !end.revents && deadline_left(deadline) > 0)
        poll(&end, 1, end.fd < 0 ? END_POLL_MS : (int)deadline_left(deadline));
    if (end.fd >= 0)
        close(end.fd);
    return !process_exists(process);
}

/*
 * The identity is checked after the descriptor is open, which closes the race with pid reuse.
 * Without one, every other pid would have to be used up between the check and the signal.
 */
static void send_signal(struct process process, int signal_number)
{
    struct process_info info;
    struct error ignored;
    int fd = open_process(process);
    bool same = process.pid > 1 && process_read(process.pid, &info, &ignored) &&
                process_equal(info.id, process);
    if (same && (fd < 0 || (syscall(SYS_pidfd_send_signal, fd, signal_number, NULL, 0) != 0 &&
                            errno != ESRCH)))
        kill((pid_t)process.pid, signal_number);
    if (fd >= 0)
        close(fd);
}

static bool signal_and_wait(const struct process *processes, size_t count, int signal_number,
                            int64_t wait_ms)
{
    for (size_t i = 0; i < count; i++)
        send_signal(processes[i], signal_number);
    int64_t deadline = deadline_in(wait_ms);
    bool ended = true;
    for (size_t i = 0; i < count; i++)
        ended = process_await_end(processes[i], deadline) && ended;
    return ended;
}

bool processes_end(const struct process *processes, size_t count)
{
    return signal_and_wait(processes, count, SIGTERM, TERM_WAIT_MS) ||
           signal_and_wait(processes, count, SIGKILL, KILL_WAIT_MS);
}

bool process_is_tmux_server(const struct process_info *process)
{
    return text_equal(process->name, "tmux: server");
}
