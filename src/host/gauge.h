/* The one memory gauge, and the other facts about the machine that ROUSE_HOST_DIR can replace. */
#pragma once

#include "base/text.h"

/* For telling the owner what cannot be read. */
#define GAUGE_MEMORY_SOURCE "/proc/meminfo"
#define GAUGE_OOM_SOURCE "/proc/vmstat"

enum pressure { PRESSURE_UNKNOWN, PRESSURE_NORMAL, PRESSURE_MODERATE, PRESSURE_CRITICAL };
extern const char *const pressure_names[];

struct memory {
    int64_t total_kb; /* 0: it could not be read */
    int64_t available_kb;
};

struct reading {
    struct memory memory; /* of the host, or of the cgroup with the smallest share left */
    double psi_full;      /* avg60; 0 if there is no PSI */
    int64_t oom_kills;    /* since boot; -1 if unknown */
    const char *boot_id;
    int64_t uptime_ms;
    int64_t first_process_ms; /* see process_first_started_ms */
    int64_t slept_ms;         /* time suspended since boot */
    int64_t booted_ms;        /* the real clock less the uptime: pausing a guest moves it on */
};

struct thresholds {
    int64_t moderate_available_percent, critical_available_percent;
    int64_t moderate_psi, critical_psi;
};

/*
 * Memory is held to the limits of those cgroups, or with none of our own, and of all above them.
 * Cache counts as available. A host_dir stands for /proc, and its `cgroup` for /sys/fs/cgroup.
 */
struct reading gauge_read(struct arena *arena, const char *host_dir, struct strings cgroups);

/* Only the boot and the clocks. A host_dir's file `slept` adds that many ms of suspend. */
struct reading gauge_read_clocks(struct arena *arena, const char *host_dir);

/* NULL if it cannot be read. */
const char *gauge_boot_id(struct arena *arena, const char *host_dir);

enum pressure gauge_level(const struct reading *reading, struct thresholds thresholds);

const char *gauge_cgroup_mount(struct arena *arena, const char *host_dir);

/* The folder, below that mount, that accounts for the process's memory; NULL if none is known. */
const char *gauge_cgroup(struct arena *arena, const char *host_dir, int64_t pid);

/* A folder that takes files when every disk is full or read-only. Other users share it. */
const char *host_memory_folder(const char *host_dir);

const char *host_name(struct arena *arena);

/* Since boot, time suspended included. */
int64_t host_uptime_ms(void);
