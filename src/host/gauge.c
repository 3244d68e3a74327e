#include "host/gauge.h"

#include "base/clock.h"
#include "base/file.h"
#include "host/process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define PLAUSIBLE_KB_MAX (INT64_C(1) << 50)
#define VERSION_1_MOUNT "/memory"
enum { FILE_MAX_BYTES = 256 * 1024 };

const char *const pressure_names[] = {"unknown", "normal", "moderate", "critical", NULL};

struct cgroup_files {
    const char *limits[3], *used;
    const char *caches[4]; /* lines of memory.stat that the kernel can reclaim */
};
static const struct cgroup_files version_1 = {{"memory.limit_in_bytes"},
                                              "memory.usage_in_bytes",
                                              {"total_inactive_file ", "total_active_file "}};
static const struct cgroup_files version_2 = {
    {"memory.max", "memory.high"},
    "memory.current",
    {"inactive_file ", "active_file ", "slab_reclaimable "}};

static const char *read_in(struct arena *arena, const char *folder, const char *name)
{
    struct error ignored;
    return file_read(arena, path_join(arena, folder, name), FILE_MAX_BYTES, NULL, &ignored);
}

/* What follows `label` on the line that starts with it, or NULL. */
static const char *after_label(const char *text, const char *label)
{
    while (text && !text_starts(text, label)) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    return text ? text + strlen(label) : NULL;
}

static int64_t number_after(const char *text, const char *label)
{
    char *end;
    const char *start = after_label(text, label);
    if (!start)
        return -1;
    int64_t number = strtoll(start, &end, 10);
    return end > start && number >= 0 ? number : -1;
}

static struct memory tighter(struct memory a, struct memory b)
{
    double a_share = (double)a.available_kb / (double)a.total_kb;
    return (double)b.available_kb / (double)b.total_kb < a_share ? b : a;
}

const char *gauge_cgroup_mount(struct arena *arena, const char *host_dir)
{
    return host_dir ? path_join(arena, host_dir, "cgroup") : "/sys/fs/cgroup";
}

/* Each line is ID:CONTROLLERS:PATH. Where both versions are mounted, memory is version 1's. */
static const char *cgroup_of(struct arena *arena, const char *host_dir, const char *process)
{
    const char *folder = path_join(arena, text_or(host_dir, "/proc"), process);
    const char *listed = read_in(arena, folder, "cgroup");
    const char *old = listed ? strstr(listed, ":memory:") : NULL;
    const char *path = old ? old + strlen(":memory:") : after_label(listed, "0::");
    /* One outside our cgroup namespace is shown as above its root. */
    if (!text_starts(path, "/") || text_starts(path, "/.."))
        return NULL;
    return text_format(arena, "%s%.*s", old ? VERSION_1_MOUNT : "", (int)strcspn(path, "\n"), path);
}

const char *gauge_cgroup(struct arena *arena, const char *host_dir, int64_t pid)
{
    return cgroup_of(arena, host_dir, text_format(arena, "%lld", (long long)pid));
}

/* 0 if the file is missing, or says "max". */
static int64_t kb_after(const char *text, const char *label)
{
    return number_after(text, label) / 1024;
}

static struct memory within_folder(struct arena *arena, struct memory memory, const char *folder,
                                   const struct cgroup_files *files)
{
    for (const char *const *limit = files->limits; *limit; limit++) {
        int64_t limit_kb = kb_after(read_in(arena, folder, *limit), "");
        if (limit_kb == 0 || limit_kb > PLAUSIBLE_KB_MAX)
            continue;
        const char *stat = read_in(arena, folder, "memory.stat");
        int64_t left_kb = limit_kb - kb_after(read_in(arena, folder, files->used), "");
        for (const char *const *cache = files->caches; *cache; cache++)
            left_kb += kb_after(stat, *cache);
        memory = tighter(memory, (struct memory){limit_kb, left_kb > 0 ? left_kb : 0});
    }
    return memory;
}

static struct memory within_cgroups(struct arena *arena, struct memory memory, const char *host_dir,
                                    struct strings cgroups)
{
    const char *mount = gauge_cgroup_mount(arena, host_dir);
    struct strings seen = {0};
    LIST_EACH (cgroup, cgroups) {
        const struct cgroup_files *files =
            path_within(*cgroup, VERSION_1_MOUNT) ? &version_1 : &version_2;
        const char *folder = path_expand(arena, text_format(arena, "%s%s", mount, *cgroup));
        while (path_within(folder, mount) && !strings_contain(seen, folder)) {
            memory = within_folder(arena, memory, folder, files);
            LIST_ADD(arena, &seen, folder);
            folder = path_parent(arena, folder);
        }
    }
    return memory;
}

/* A line of arcstats is a name, a type and a value. */
static int64_t arc_kb(const char *stats, const char *label)
{
    const char *type = after_label(stats, label);
    return type ? kb_after(type + strspn(type, " "), "4 ") : 0;
}

/* ZFS gives up its cache on demand, down to a minimum, but MemAvailable leaves it out. */
static struct memory with_zfs_cache(struct arena *arena, const char *proc, struct memory memory)
{
    const char *stats = read_in(arena, proc, "spl/kstat/zfs/arcstats");
    int64_t spare_kb = arc_kb(stats, "size ") - arc_kb(stats, "c_min ");
    if (spare_kb > 0)
        memory.available_kb = MIN(memory.available_kb + spare_kb, memory.total_kb);
    return memory;
}

static struct memory read_memory(struct arena *arena, const char *host_dir, struct strings cgroups)
{
    const char *proc = text_or(host_dir, "/proc");
    const char *meminfo = read_in(arena, proc, "meminfo");
    struct memory memory = {number_after(meminfo, "MemTotal:"),
                            number_after(meminfo, "MemAvailable:")};
    if (memory.total_kb <= 0 || memory.total_kb > PLAUSIBLE_KB_MAX || memory.available_kb < 0 ||
        memory.available_kb > PLAUSIBLE_KB_MAX)
        return (struct memory){0};
    const char *own = cgroups.count ? NULL : cgroup_of(arena, host_dir, "self");
    return within_cgroups(arena, with_zfs_cache(arena, proc, memory), host_dir,
                          own ? STRINGS(arena, own) : cgroups);
}

const char *gauge_boot_id(struct arena *arena, const char *host_dir)
{
    const char *text = read_in(arena, text_or(host_dir, "/proc"), "sys/kernel/random/boot_id");
    return text && strcspn(text, "\r\n") > 0 ? text_slice(arena, text, strcspn(text, "\r\n"))
                                             : NULL;
}

struct reading gauge_read_clocks(struct arena *arena, const char *host_dir)
{
    const char *pretended = host_dir ? read_in(arena, host_dir, "slept") : NULL;
    return (struct reading){
        .boot_id = gauge_boot_id(arena, host_dir),
        .uptime_ms = host_uptime_ms(),
        .slept_ms = clock_ms(CLOCK_BOOTTIME) - clock_ms(CLOCK_MONOTONIC) +
                    strtoll(text_or(pretended, "0"), NULL, 10),
        .booted_ms = clock_ms(CLOCK_REALTIME) - host_uptime_ms(),
    };
}

struct reading gauge_read(struct arena *arena, const char *host_dir, struct strings cgroups)
{
    struct arena scratch = {0};
    const char *proc = text_or(host_dir, "/proc");
    struct reading reading = gauge_read_clocks(arena, host_dir);
    reading.memory = read_memory(&scratch, host_dir, cgroups);
    reading.oom_kills = number_after(read_in(&scratch, proc, "vmstat"), "oom_kill ");
    reading.first_process_ms = process_first_started_ms();
    const char *full = after_label(read_in(&scratch, proc, "pressure/memory"), "full ");
    const char *average = full ? strstr(full, "avg60=") : NULL;
    if (average)
        reading.psi_full = strtod(average + strlen("avg60="), NULL);
    arena_free(&scratch);
    return reading;
}

static bool is_past(const struct reading *reading, int64_t available_percent, int64_t psi)
{
    return reading->memory.available_kb * 100 < reading->memory.total_kb * available_percent ||
           reading->psi_full >= (double)psi;
}

enum pressure gauge_level(const struct reading *reading, struct thresholds thresholds)
{
    if (reading->memory.total_kb == 0)
        return PRESSURE_UNKNOWN;
    if (is_past(reading, thresholds.critical_available_percent, thresholds.critical_psi))
        return PRESSURE_CRITICAL;
    if (is_past(reading, thresholds.moderate_available_percent, thresholds.moderate_psi))
        return PRESSURE_MODERATE;
    return PRESSURE_NORMAL;
}

const char *host_memory_folder(const char *host_dir)
{
    return text_or(host_dir, "/dev/shm");
}

const char *host_name(struct arena *arena)
{
    char name[HOST_NAME_MAX + 1] = "";
    gethostname(name, sizeof name - 1);
    return text_copy(arena, name);
}

int64_t host_uptime_ms(void)
{
    return clock_ms(CLOCK_BOOTTIME);
}
