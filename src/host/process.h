/* Processes, from /proc. They are always real, whatever ROUSE_HOST_DIR says. */
#pragma once

#include "base/record.h"

#include <sys/types.h>

/* Within one boot, pid and start name one process for good. */
struct process {
    int64_t pid;
    int64_t start; /* clock ticks since boot: field 22 of /proc/PID/stat */
};
extern const struct shape process_shape;

struct process_info {
    struct process id;
    int64_t parent, group, session;
    int64_t terminal;         /* the device number of its controlling terminal, or 0 */
    int64_t foreground_group; /* of that terminal */
    int64_t cpu_ms;           /* its own, and that of the children it has waited for */
    bool stopped;             /* by Ctrl+Z or a debugger */
    char name[16];
};

struct processes {
    struct process_info *items;
    size_t count;
};

/*
 * A process that has ended, a zombie too, fails so that error_is_missing holds. So does another
 * user's that hidepid closes to us.
 */
bool process_read(int64_t pid, struct process_info *info, struct error *err);

/* Whether a look at a process failed only because it has ended, or is closed to this user. */
bool process_is_out_of_sight(const struct error *err);

bool process_equal(struct process a, struct process b);

/* "PID START NAME", for a stored list of processes, and the way back from it. */
const char *process_label(struct arena *arena, const struct process_info *info);

/* Returns the name, or NULL if the label is not one. */
const char *process_from_label(const char *label, struct process *process);

/* False only if it is known to have ended. */
bool process_exists(struct process process);

/* Whether it runs as the same user as rouse. */
bool process_is_ours(int64_t pid);

/* When it started, by the real clock. */
int64_t process_started_ms(struct process process);

/* The uptime at which process 1 started, which a container's restart moves; 0 if it is hidden. */
int64_t process_first_started_ms(void);

bool process_arguments(struct arena *arena, int64_t pid, struct strings *argv, struct error *err);

/* As NAME=value. It holds credentials: copy from it only by name. */
bool process_environment(struct arena *arena, int64_t pid, struct strings *variables,
                         struct error *err);

/* For host/ alone: where a link in /proc/PID leads, without " (deleted)"; NULL if unreadable. */
char *process_link(struct arena *arena, int64_t pid, const char *name);

/* Its working folder, and the file that it was started from; NULL if that cannot be read. */
char *process_cwd(struct arena *arena, int64_t pid);
char *process_executable(struct arena *arena, int64_t pid);

/* A path that runs its very program again, even if an update has replaced the file. */
char *process_own_program(struct arena *arena, int64_t pid);

/* Whether the path leads to a device or a process's descriptor, and so to no lasting file. */
bool path_is_transient(const char *path);

/* One of rouse's programs: they all lie beside the running one. */
char *sibling_program(struct arena *arena, const char *name);

/* A non-blocking connection to a Unix socket, or -1. It fails if another process listens there. */
int process_connect(struct process listener, const char *path, struct error *err);

/* The process that listens on a Unix socket, or 0. */
int64_t process_listening_at(const char *path);

/* Resident memory that no file backs: what a kill would free. */
int64_t process_anonymous_kb(int64_t pid);

/* Every process on the machine. */
bool processes_list(struct arena *arena, struct processes *all, struct error *err);

/* NULL if it is not among them. */
const struct process_info *processes_find(struct processes all, int64_t pid);

struct pids {
    int64_t *items;
    size_t count;
};
bool pids_contain(struct pids pids, int64_t pid);

/*
 * The process and its descendants, parents first. A pid in `fenced` is left out
 * with all below it.
 */
struct processes processes_tree(struct arena *arena, struct processes all, struct process root,
                                struct pids fenced);

/* Ending processes. A pid that has been given to another process is never hit. */

/*
 * The one way to end processes: SIGTERM to all, up to 2 s for them to go, then SIGKILL and up to
 * 1 s more. Returns whether every one has ended. One that had ended already counts.
 */
bool processes_end(const struct process *processes, size_t count);

/* Returns whether it had ended by the deadline. */
bool process_await_end(struct process process, int64_t deadline);

bool process_is_tmux_server(const struct process_info *process);
