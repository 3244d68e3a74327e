/* Processes, from /proc. They are always real, whatever ROUSE_HOST_DIR says. */
#pragma once

#include "base/record.h"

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

/* A process that has ended, a zombie too, fails so that error_is_missing holds. */
bool process_read(int64_t pid, struct process_info *info, struct error *err);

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

bool process_arguments(struct arena *arena, int64_t pid, struct strings *argv, struct error *err);

/* As NAME=value. It holds credentials: copy from it only by name. */
bool process_environment(struct arena *arena, int64_t pid, struct strings *variables,
                         struct error *err);

/* Where "exe", "cwd" or "fd/N" points, less any " (deleted)"; NULL if it cannot be read. */
char *process_link(struct arena *arena, int64_t pid, const char *name);

/* Resident memory that no file backs: what a kill would free. */
int64_t process_anonymous_kb(int64_t pid);

/* Every process on the machine. */
bool processes_list(struct arena *arena, struct processes *all, struct error *err);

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
