/* The rows are those that systemd 257 and earlyoom 1.8 wrote on Debian 13, with fewer fields. */
#include "host/killers.h"
#include "host/terminals.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#define PANE "tmux-spawn-6d900c09-73a2-4917-9250-5ab3a07603fc.scope"
#define USER_SLICE "/user.slice/user-1000.slice/"
#define MANAGER USER_SLICE "user@1000.service/"
#define WRITTEN_MS INT64_C(1798318930419)

#define STARTED "'MESSAGE_ID':'39f53479d3a045ac8e11786248231fbf'"
#define KERNEL_KILL "'MESSAGE_ID':'fe6faa94e7774663a0da52717891d8ef'"
#define OOMD_KILL "'MESSAGE_ID':'d989611b15e44c9dbf31e3c81256e4ed'"
#define FAILED(result) "'MESSAGE_ID':'d9b373ed55a64feb8242e02dbe79a49c','UNIT_RESULT':'" result "'"
#define OF_PANE "'USER_UNIT':'" PANE "',"
#define EARLYOOM(signal, pid)                                                                   \
    "'_SYSTEMD_UNIT':'earlyoom.service','MESSAGE':'sending " signal " to process " pid          \
    " uid 1000 \\'claude\\': oom_score 1449, VmRSS 61 MiB, cmdline \\'claude to process 7 uid " \
    "\\''"

static const char *record(const char *fields)
{
    return scratch_append("journal",
                          scratch_json("{'__REALTIME_TIMESTAMP':'1798318930419885',%s}\n", fields));
}

static enum mention found(const char *host_dir, struct ended_process ended)
{
    struct journal journal = {0};
    ck_assert(journal_read(scratch_arena(), host_dir, ended.alive_ms, &journal));
    return journal_mention(scratch_arena(), &journal, ended);
}

static enum mention mention_of(int64_t pid, const char *cgroup)
{
    return found(scratch_path(""), (struct ended_process){pid, cgroup, WRITTEN_MS});
}

START_TEST(a_kill_in_a_pane_speaks_of_that_pane_alone)
{
    ck_assert_int_eq(mention_of(7, MANAGER PANE), MENTION_NONE);
    record(OF_PANE STARTED);
    record(OF_PANE FAILED("timeout"));
    scratch_append("journal", "{\"torn\n");
    ck_assert_int_eq(mention_of(7, MANAGER PANE), MENTION_NONE);
    record(OF_PANE KERNEL_KILL);
    ck_assert_int_eq(mention_of(7, MANAGER PANE), MENTION_KILL_IN_PANE);
    record(OF_PANE FAILED("oom-kill"));
    record(OF_PANE KERNEL_KILL);
    ck_assert_int_eq(mention_of(7, MANAGER PANE), MENTION_ENDED);
    ck_assert_int_eq(mention_of(7, MANAGER "tmux-spawn-other.scope"), MENTION_NONE);
    ck_assert_int_eq(mention_of(7, NULL), MENTION_NONE);
}
END_TEST

START_TEST(a_process_may_take_half_a_minute_to_go_and_no_longer)
{
    struct ended_process ended = {7, MANAGER PANE, WRITTEN_MS + 30000};
    record(OF_PANE OOMD_KILL);
    ck_assert_int_eq(found(scratch_path(""), ended), MENTION_ENDED);
    ended.alive_ms++;
    ck_assert_int_eq(found(scratch_path(""), ended), MENTION_NONE);
}
END_TEST

START_TEST(any_other_unit_must_have_failed_for_it)
{
    record("'UNIT':'session-3.scope'," KERNEL_KILL);
    ck_assert_int_eq(mention_of(7, USER_SLICE "session-3.scope"), MENTION_NONE);
    record("'UNIT':'agents.service'," FAILED("oom-kill"));
    ck_assert_int_eq(mention_of(7, "/system.slice/agents.service/inner"), MENTION_ENDED);
    ck_assert_int_eq(mention_of(7, MANAGER "app.slice/agents.service"), MENTION_NONE);
}
END_TEST

START_TEST(earlyoom_must_name_the_very_process)
{
    record(EARLYOOM("SIGTERM", "481"));
    record(EARLYOOM("SIGKILL", "500"));
    record("'_SYSTEMD_UNIT':'other.service','MESSAGE':'sending SIGTERM to process 9 uid 1000'");
    ck_assert_int_eq(mention_of(481, MANAGER PANE), MENTION_ENDED);
    ck_assert_int_eq(mention_of(500, NULL), MENTION_ENDED);
    ck_assert_int_eq(mention_of(48, NULL), MENTION_NONE);
    ck_assert_int_eq(mention_of(7, NULL), MENTION_NONE);
    ck_assert_int_eq(mention_of(9, NULL), MENTION_NONE);
}
END_TEST

static void fake_journalctl(const char *script)
{
    const char *text = text_format(scratch_arena(),
                                   "#!/bin/sh\nPATH=/usr/bin:/bin; cd \"${0%%/*}\"; %s\n", script);
    ck_assert_int_eq(chmod(scratch_write("journalctl", text), 0700), 0);
}

START_TEST(journalctl_may_be_missing_or_refuse)
{
    struct ended_process ended = {7, MANAGER PANE, WRITTEN_MS};
    record(OF_PANE OOMD_KILL);
    setenv("PATH", scratch_path(""), 1);
    ck_assert_int_eq(found(NULL, ended), MENTION_NONE);
    fake_journalctl("echo No journal files were opened >&2; exit 1");
    ck_assert_int_eq(found(NULL, ended), MENTION_NONE);
    fake_journalctl("cat journal");
    ck_assert_int_eq(found(NULL, ended), MENTION_ENDED);
}
END_TEST

START_TEST(journalctl_is_asked_again_only_for_an_earlier_time)
{
    struct journal journal = {0};
    setenv("PATH", scratch_path(""), 1);
    fake_journalctl("echo \"$*\" | grep -o '@[0-9]*' >>asked");
    const int64_t times[] = {WRITTEN_MS, WRITTEN_MS, WRITTEN_MS + 5000, WRITTEN_MS - 5000};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        ck_assert(journal_read(scratch_arena(), NULL, times[i], &journal));
    ck_assert_str_eq(scratch_read("asked"), "@1798318900\n@1798318895\n");
}
END_TEST

static int64_t after_reading(const char *device, time_t read)
{
    struct utimbuf times = {.actime = read, .modtime = read + 500};
    ck_assert_int_eq(utime(scratch_write(device, ""), &times), 0);
    return keyboard_used_ms(scratch_arena(), scratch_path(""), (struct processes){0});
}

START_TEST(the_last_key_is_the_newest_read_of_any_terminal)
{
    ck_assert_int_eq(after_reading("dev/pts/ptmx", 900), 0);
    ck_assert_int_eq(after_reading("dev/vda1", 900), 0);
    ck_assert_int_eq(after_reading("dev/pts/3", 100), 100000);
    ck_assert_int_eq(after_reading("dev/pts/4", 50), 100000);
    ck_assert_int_eq(after_reading("dev/pts/4", 150), 150000);
    ck_assert_int_eq(after_reading("dev/tty2", 200), 200000);
}
END_TEST

START_TEST(a_row_with_no_time_proves_nothing)
{
    scratch_append("journal", scratch_json("{%s}\n", OF_PANE OOMD_KILL));
    scratch_append("journal",
                   scratch_json("{'__REALTIME_TIMESTAMP':'now',%s}\n", OF_PANE OOMD_KILL));
    ck_assert_int_eq(mention_of(7, MANAGER PANE), MENTION_NONE);
}
END_TEST

START_TEST(a_terminal_of_another_user_is_not_the_owners_keyboard)
{
    after_reading("dev/pts/3", 100);
    const char *theirs = scratch_path("dev/pts/4");
    if (geteuid() == 0)
        ck_assert_int_eq(chown(scratch_write("dev/pts/4", ""), 1, 1), 0);
    else
        ck_assert_int_eq(symlink("/dev/null", theirs), 0);
    ck_assert_int_eq(after_reading("dev/pts/3", 100), 100000);
}
END_TEST

/* A file's device number is 0. */
static int64_t last_key_with(const char *parent_name, int64_t parent, int64_t terminal)
{
    struct process_info all[] = {{.id.pid = 5, .terminal = -1},
                                 {.id.pid = 6, .parent = parent, .terminal = terminal}};
    snprintf(all[0].name, sizeof all[0].name, "%s", parent_name);
    return keyboard_used_ms(scratch_arena(), scratch_path(""), (struct processes){all, 2});
}

START_TEST(a_pane_of_tmux_is_no_keyboard)
{
    after_reading("dev/pts/3", 100);
    ck_assert_int_eq(last_key_with("tmux: server", 5, 0), 0);
    ck_assert_int_eq(last_key_with("tmux: server", 5, 1), 100000);
    ck_assert_int_eq(last_key_with("tmux: server", 1, 0), 100000);
    ck_assert_int_eq(last_key_with("sshd", 5, 0), 100000);
}
END_TEST

static void expect_killers(const char *name, bool of_processes, bool of_units)
{
    struct process_info process = {0};
    snprintf(process.name, sizeof process.name, "%s", name);
    struct killers killers =
        killers_running(scratch_arena(), scratch_path(""), (struct processes){&process, 1});
    ck_assert_msg(killers.of_processes == of_processes && killers.of_units == of_units, "%s", name);
}

START_TEST(a_killer_is_known_by_its_process_or_its_service)
{
    expect_killers("bash", false, false);
    expect_killers("earlyoom", true, false);
    expect_killers("nohang", true, false);
    expect_killers("systemd-oomd", false, true);
    scratch_write("cgroup/system.slice/nohang.service/cgroup.procs", "");
    expect_killers("bash", true, false);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "killers", a_kill_in_a_pane_speaks_of_that_pane_alone,
        a_process_may_take_half_a_minute_to_go_and_no_longer,
        any_other_unit_must_have_failed_for_it, earlyoom_must_name_the_very_process,
        journalctl_may_be_missing_or_refuse, journalctl_is_asked_again_only_for_an_earlier_time,
        the_last_key_is_the_newest_read_of_any_terminal, a_row_with_no_time_proves_nothing,
        a_terminal_of_another_user_is_not_the_owners_keyboard, a_pane_of_tmux_is_no_keyboard,
        a_killer_is_known_by_its_process_or_its_service);
}
