/* The gauge, process trees and signals. */
#include "base/clock.h"
#include "host/child.h"
#include "host/gauge.h"
#include "host/holders.h"
#include "host/process.h"
#include "host/tmux.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

START_TEST(the_levels_begin_at_their_thresholds)
{
    static const struct {
        int64_t total, available;
        double psi;
        enum pressure level;
    } cases[] = {
        {1000, 150, 1.99, PRESSURE_NORMAL}, {1000, 149, 0, PRESSURE_MODERATE},
        {1000, 900, 2, PRESSURE_MODERATE},  {1000, 80, 9.99, PRESSURE_MODERATE},
        {1000, 79, 0, PRESSURE_CRITICAL},   {1000, 900, 10, PRESSURE_CRITICAL},
        {0, 0, 50, PRESSURE_UNKNOWN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct reading reading = {{cases[i].total, cases[i].available}, .psi_full = cases[i].psi};
        ck_assert_int_eq(gauge_level(&reading, (struct thresholds){15, 8, 2, 10}), cases[i].level);
    }
}
END_TEST

static void expect_memory(struct memory memory, int64_t total_kb, int64_t available_kb)
{
    ck_assert_int_eq(memory.total_kb, total_kb);
    ck_assert_int_eq(memory.available_kb, available_kb);
}

static struct memory memory_for(int64_t pid)
{
    const char *host = scratch_path("");
    const char *cgroup = gauge_cgroup(scratch_arena(), host, pid);
    scratch_write("meminfo", "MemTotal: 8000 kB\nMemAvailable: 4000 kB\n");
    return gauge_read(scratch_arena(), host, STRINGS(scratch_arena(), text_or(cgroup, "/"))).memory;
}

START_TEST(the_tightest_cgroup_above_a_process_counts_and_its_cache_is_free)
{
    scratch_write("7/cgroup", "0::/user/app\n");
    scratch_write("8/cgroup", "0::/system\n");
    scratch_write("9/cgroup", "0::/../cgroup/user\n");
    scratch_write("cgroup/user/memory.max", "1024000\n");
    scratch_write("cgroup/user/memory.current", "1003520\n");
    scratch_write("cgroup/user/memory.stat", "anon 811008\nshmem 8192\ninactive_file 30720\n"
                                             "active_file 4096\nslab_reclaimable 1024\n");
    scratch_write("cgroup/user/app/memory.max", "max\n");
    expect_memory(memory_for(7), 1000, 55);
    for (int64_t elsewhere = 8; elsewhere <= 10; elsewhere++)
        expect_memory(memory_for(elsewhere), 8000, 4000);
}
END_TEST

START_TEST(a_cgroup_throttled_past_memory_high_has_nothing_left)
{
    scratch_write("7/cgroup", "0::/app\n");
    scratch_write("cgroup/app/memory.max", "4096000\n");
    scratch_write("cgroup/app/memory.high", "1024000\n");
    scratch_write("cgroup/app/memory.current", "1100000\n");
    expect_memory(memory_for(7), 1000, 0);
}
END_TEST

/* A container sees its own cgroup at the top of the mount, under the host's name for it. */
START_TEST(version_1_is_read_where_it_has_the_memory_controller)
{
    scratch_write("7/cgroup", "5:cpu,cpuacct:/\n4:memory:/docker/1f\n0::/other\n");
    scratch_write("cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    scratch_write("cgroup/memory/memory.usage_in_bytes", "1003520\n");
    scratch_write("cgroup/memory/memory.stat",
                  "inactive_file 1024\ntotal_inactive_file 30720\ntotal_active_file 4096\n");
    expect_memory(memory_for(7), 8000, 4000);
    scratch_write("cgroup/memory/memory.limit_in_bytes", "1024000\n");
    expect_memory(memory_for(7), 1000, 54);
}
END_TEST

static struct memory memory_with_arc(int64_t size_kb)
{
    scratch_write("meminfo", "MemTotal: 8000 kB\nMemAvailable: 400 kB\n");
    scratch_write("spl/kstat/zfs/arcstats",
                  text_format(scratch_arena(),
                              "name                            type data\n"
                              "c_min                           4    1024000\n"
                              "size                            4    %lld\n"
                              "data_size                       4    512\n",
                              (long long)size_kb * 1024));
    return gauge_read(scratch_arena(), scratch_path(""), (struct strings){0}).memory;
}

START_TEST(the_cache_of_zfs_above_its_minimum_is_available)
{
    expect_memory(memory_with_arc(5000), 8000, 4400);
    expect_memory(memory_with_arc(600), 8000, 400);
    expect_memory(memory_with_arc(9000), 8000, 8000);
}
END_TEST

START_TEST(a_tree_leaves_out_fenced_branches_and_reused_pids)
{
    struct arena arena = {0};
    struct process_info infos[] = {
        {.id = {10, 100}, .parent = 1},  {.id = {11, 110}, .parent = 10},
        {.id = {12, 120}, .parent = 11}, {.id = {13, 130}, .parent = 10},
        {.id = {14, 140}, .parent = 13}, {.id = {15, 90}, .parent = 10},
    };
    struct processes all = {infos, COUNT_OF(infos)};
    struct pids fence = {(int64_t[]){13}, 1};
    struct processes tree = processes_tree(&arena, all, infos[0].id, fence);
    ck_assert_uint_eq(tree.count, 3);
    ck_assert_int_eq(tree.items[2].id.pid, 12);
    ck_assert_uint_eq(processes_tree(&arena, all, (struct process){10, 99}, fence).count, 0);
    ck_assert_uint_eq(processes_tree(&arena, all, (struct process){999, 1}, fence).count, 0);
    /* Pids that were used again as the list was read can make a ring of parents. */
    struct process_info ring[] = {{.id = {1, 5}, .parent = 2}, {.id = {2, 5}, .parent = 1}};
    tree = processes_tree(&arena, (struct processes){ring, 2}, ring[0].id, (struct pids){0});
    ck_assert_uint_le(tree.count, 3);
    arena_free(&arena);
}
END_TEST

START_TEST(a_signal_needs_the_start_time_to_match)
{
    struct process_info child;
    struct error err;
    signal(SIGTERM, SIG_DFL); /* Check's handler would pass it on to the whole group */
    pid_t pid = fork();
    if (pid == 0)
        _exit(pause());
    ck_assert(process_read(pid, &child, &err));
    ck_assert(processes_end(&(struct process){pid, child.id.start - 1}, 1));
    ck_assert(process_exists(child.id));
    ck_assert(processes_end(&child.id, 1));
    ck_assert(process_await_end(child.id, deadline_in(30 * SECOND_MS)));
    ck_assert_int_eq(waitpid(pid, NULL, 0), pid);
}
END_TEST

/* It inherits what SIGTERM does from the start, so there is no moment at which it differs. */
static struct process start_waiting(void (*on_term)(int))
{
    struct process_info child;
    struct error err;
    signal(SIGTERM, on_term);
    pid_t pid = fork();
    if (pid == 0)
        _exit(pause());
    signal(SIGTERM, SIG_DFL);
    ck_assert(process_read(pid, &child, &err));
    return child.id;
}

static int ended_by(struct process process)
{
    int status = 0;
    waitpid((pid_t)process.pid, &status, WNOHANG);
    return WTERMSIG(status);
}

START_TEST(only_a_process_that_ignores_sigterm_gets_sigkill)
{
    struct process both[] = {start_waiting(SIG_IGN), start_waiting(SIG_DFL)};
    ck_assert(processes_end(both, COUNT_OF(both)));
    ck_assert_int_eq(ended_by(both[0]), SIGKILL);
    ck_assert_int_eq(ended_by(both[1]), SIGTERM);
}
END_TEST

/* As some sandboxes do. It lasts for this test, which has a process of its own. */
static void refuse(unsigned call)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {COUNT_OF(steps), steps};
    ck_assert_int_eq(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L), 0);
    ck_assert_int_eq(prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &filter), 0);
}

START_TEST(processes_are_ended_without_pidfds)
{
    const unsigned calls[] = {SYS_pidfd_send_signal, SYS_pidfd_open};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        refuse(calls[i]);
        struct process process = start_waiting(SIG_DFL);
        ck_assert(processes_end(&(struct process){process.pid, process.start - 1}, 1));
        ck_assert(!process_await_end(process, deadline_in(20)));
        ck_assert(processes_end(&process, 1));
        ck_assert_int_eq(ended_by(process), SIGTERM);
    }
}
END_TEST

START_TEST(children_are_awaited_without_pidfds)
{
    struct arena *arena = scratch_arena();
    struct error err;
    struct child quick = {.argv = STRINGS(arena, "echo", "done"), .timeout_ms = MINUTE_MS};
    struct child slow = {.argv = STRINGS(arena, "sleep", "600"), .timeout_ms = 20};
    refuse(SYS_pidfd_open);
    ck_assert_pstr_eq(child_output(arena, &quick, &err), "done\n");
    ck_assert(!child_output(arena, &slow, &err));
    ck_assert_int_eq(err.status, EX_TEMPFAIL);
}
END_TEST

START_TEST(a_child_gets_none_of_our_descriptors)
{
    struct arena *arena = scratch_arena();
    struct error err;
    struct child child = {.argv = STRINGS(arena, "test", "!", "-e", "/proc/self/fd/40"),
                          .timeout_ms = MINUTE_MS};
    ck_assert_int_eq(dup2(STDERR_FILENO, 40), 40);
    ck_assert(child_output(arena, &child, &err));
}
END_TEST

START_TEST(a_process_that_cannot_be_looked_at_is_not_taken_for_gone)
{
    struct arena *arena = scratch_arena();
    struct process_info self;
    struct rlimit limit;
    struct error err;
    ck_assert(process_read(getpid(), &self, &err) && getrlimit(RLIMIT_NOFILE, &limit) == 0);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, limit.rlim_max});
    bool exists = process_exists(self.id);
    bool files =
        held_files_list(arena, self.id.pid, STRINGS(arena, "/"), &(struct held_files){0}, &err);
    bool pane = pane_of_process(arena, self.id.pid, &(struct pane){0}, &err);
    setrlimit(RLIMIT_NOFILE, &limit);
    ck_assert(exists && !files && !pane);
}
END_TEST

START_TEST(what_a_failed_child_says_loses_its_secrets)
{
    struct arena *arena = scratch_arena();
    struct error err;
    struct child child = {.argv = STRINGS(arena, "sh", "-c", "echo ghp_abc >&2; exit 1"),
                          .timeout_ms = MINUTE_MS};
    ck_assert(!child_output(arena, &child, &err));
    ck_assert_str_eq(err.message, "sh exited with 1: ***");
}
END_TEST

START_TEST(a_process_of_another_user_is_not_ours)
{
    enum { NOBODY = 65534 };
    struct stat first = {0};
    int status;
    ck_assert(process_is_ours(getpid()));
    if (stat("/proc/1", &first) == 0 && first.st_uid != geteuid())
        ck_assert(!process_is_ours(1));
    /* Root owns the first process too, but can become somebody else. */
    pid_t pid = fork();
    if (pid == 0)
        _exit(setuid(NOBODY) == 0 && getuid() != first.st_uid && process_is_ours(1));
    ck_assert(waitpid(pid, &status, 0) == pid && status == 0);
}
END_TEST

/* hidepid=noaccess answers EPERM. */
START_TEST(a_process_that_is_closed_to_us_is_gone_only_if_it_is_another_users)
{
    enum { NOBODY = 65534 };
    int status;
    pid_t pid = fork();
    if (pid == 0) {
        struct process_info info;
        struct error own, first;
        bool unprivileged = geteuid() != 0 || setuid(NOBODY) == 0;
        refuse(SYS_openat);
        _exit(!unprivileged || process_read(getpid(), &info, &own) || error_is_missing(&own) ||
              process_read(1, &info, &first) || error_is_missing(&first) == process_is_ours(1));
    }
    ck_assert(waitpid(pid, &status, 0) == pid && status == 0);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "host", the_levels_begin_at_their_thresholds,
        the_tightest_cgroup_above_a_process_counts_and_its_cache_is_free,
        a_cgroup_throttled_past_memory_high_has_nothing_left,
        version_1_is_read_where_it_has_the_memory_controller,
        the_cache_of_zfs_above_its_minimum_is_available,
        a_tree_leaves_out_fenced_branches_and_reused_pids, a_signal_needs_the_start_time_to_match,
        only_a_process_that_ignores_sigterm_gets_sigkill, processes_are_ended_without_pidfds,
        children_are_awaited_without_pidfds, a_child_gets_none_of_our_descriptors,
        a_process_that_cannot_be_looked_at_is_not_taken_for_gone,
        what_a_failed_child_says_loses_its_secrets, a_process_of_another_user_is_not_ours,
        a_process_that_is_closed_to_us_is_gone_only_if_it_is_another_users);
}
