/*
 * Which process locks or writes a file. It is read from /proc: trying a lock could
 * refuse its owner.
 */
#pragma once

#include "host/process.h"

#include <sys/types.h>

struct held_lock {
    int64_t pid;
    dev_t device;
    ino_t inode;
};

struct held_locks {
    struct held_lock *items;
    size_t count;
};

/* Every exclusive flock on the machine that is held, and not merely waited for. */
bool held_locks_list(struct arena *arena, struct held_locks *locks, struct error *err);

/* The pid that holds that file's lock, or 0. */
int64_t held_locks_holder(struct held_locks locks, const char *path);

struct held_file {
    const char *path;
    bool writable;
    bool locked; /* by an flock on this very descriptor */
};

struct held_files {
    struct held_file *items;
    size_t count;
};

/* What a process has open below those resolved folders; empty if that cannot be read. */
struct held_files held_files_list(struct arena *arena, int64_t pid, struct strings folders);
