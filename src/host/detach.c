#include "host/detach.h"

#include "base/clock.h"
#include "base/file.h"
#include "host/child.h"
#include "host/lineage.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MANAGER_TIMEOUT_MS (2 * SECOND_MS)
#define ORPHANING_MS (2 * SECOND_MS)

enum { PROC_BYTES_MAX = 64 * 1024, USUAL_UMASK = 022 };

static const struct field fields[] = {FIELD(struct surroundings, restraints),
                                      FIELD(struct surroundings, cgroup)};
const struct shape surroundings_shape = SHAPE(struct surroundings, fields);

static const char *own_file(struct arena *arena, const char *name)
{
    struct error unread;
    return file_read(arena, path_join(arena, "/proc/self", name), PROC_BYTES_MAX, NULL, &unread);
}

struct surroundings surroundings_of_self(struct arena *arena)
{
    static const char *const links[] = {"ns/mnt", "ns/net", "ns/pid", "ns/user", "root"};
    static const char *const labels[] = {
        "\nUid:", "\nNoNewPrivs:", "\nSeccomp:", "\nSeccomp_filters:"};
    const char *status = own_file(arena, "status");
    struct strings parts = STRINGS(arena, text_or(own_file(arena, "attr/apparmor/current"), ""));
    if (!status)
        return (struct surroundings){0};
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        struct stat info = {0};
        stat(path_join(arena, "/proc/self", links[i]), &info);
        LIST_ADD(arena, &parts,
                 text_format(arena, "%llu:%llu", (unsigned long long)info.st_dev,
                             (unsigned long long)info.st_ino));
    }
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        const char *line = strstr(status, labels[i]);
        if (line)
            LIST_ADD(arena, &parts, text_slice(arena, line + 1, strcspn(line + 1, "\n")));
    }
    return (struct surroundings){strings_join(arena, parts, " "), own_file(arena, "cgroup")};
}

/* The user's service manager starts it afresh, in a unit of its own. */
static bool hand_to_manager(struct arena *arena, const struct detached *job)
{
    const char *runtime_dir = text_format(arena, "/run/user/%u", (unsigned)getuid());
    struct child child = {
        .argv = STRINGS(arena, "systemd-run", "--user", "--collect", "--quiet", "--no-block",
                        "--property=KillMode=process", "--property=LogLevelMax=notice"),
        .env = STRINGS(arena, text_format(arena, "XDG_RUNTIME_DIR=%s", runtime_dir)),
        .timeout_ms = MANAGER_TIMEOUT_MS};
    struct error failed;
    LIST_EACH (variable, job->variables)
        LIST_ADD(arena, &child.argv, text_format(arena, "--setenv=%s", *variable));
    LIST_ADD(arena, &child.argv, "--");
    strings_extend(arena, &child.argv, job->argv);
    return folder_exists(path_join(arena, runtime_dir, "systemd")) &&
           child_output(arena, &child, &failed);
}

static bool shed_descriptors(struct arena *arena)
{
    struct strings names;
    struct error unlisted;
    int64_t fd;
    int nothing = open("/dev/null", O_RDWR);
    if (nothing < 0 || !folder_list(arena, "/proc/self/fd", &names, &unlisted))
        return false;
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        dup2(nothing, stream);
    LIST_EACH (name, names) {
        if (text_to_int(*name, &fd) && fd > STDERR_FILENO)
            close((int)fd);
    }
    return true;
}

/* An orphan goes to the nearest ancestor that collects them, which the session itself may be. */
static _Noreturn void become_job(struct arena *arena, const struct detached *job,
                                 struct process parent)
{
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    umask(USUAL_UMASK);
    if (shed_descriptors(arena) && chdir("/") == 0 &&
        process_await_end(parent, deadline_in(ORPHANING_MS)) &&
        !process_descends_from(arena, getpid(), job->leaving))
        execve(job->argv.items[0], strings_array(arena, job->argv),
               strings_array(arena, job->variables));
    _exit(EX_UNAVAILABLE);
}

static bool fork_twice(struct arena *arena, const struct detached *job)
{
    int status = 1;
    pid_t between = fork();
    if (between == 0) {
        struct process_info self;
        struct error unread;
        pid_t orphan = setsid() >= 0 && process_read(getpid(), &self, &unread) ? fork() : -1;
        if (orphan == 0)
            become_job(arena, job, self.id);
        _exit(orphan < 0);
    }
    return between > 0 && waitpid(between, &status, 0) == between && status == 0;
}

bool detach(struct arena *arena, const struct detached *job)
{
    struct surroundings own = surroundings_of_self(arena);
    if (!own.restraints || !text_equal(own.restraints, job->like.restraints))
        return false;
    /* In the session's own cgroup it would share its limits, and be stopped with it. */
    return text_equal(own.cgroup, job->like.cgroup) ? fork_twice(arena, job)
                                                    : hand_to_manager(arena, job);
}
