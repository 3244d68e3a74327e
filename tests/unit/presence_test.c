/* Whose input a terminal has had. The processes are made up, and so are all times but the clock's.
 */
#include "base/clock.h"
#include "config/runtime_id.h"
#include "host/gauge.h"
#include "host/terminals.h"
#include "session/presence.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <stdio.h>
#include <unistd.h>
#include <utime.h>

enum { NONE, CONSOLE, WINDOW, TYPED_AT, OTHER_USERS, PANE };

/* `age` is in seconds; 0 is an hour. */
struct row {
    const char *name;
    int64_t terminal;
    bool background;
    int64_t age;
};

/* Each process is the child of the one before, and those on one terminal are one job. */
static bool is_owners(const struct row *rows)
{
    struct arena *arena = scratch_arena();
    int64_t now = clock_ms(CLOCK_REALTIME), group = 0;
    struct terminal terminals[] = {{CONSOLE, 0, true}, {WINDOW, 0, false}, {TYPED_AT, now, false}};
    struct processes all = {0};
    for (int64_t i = 0; rows[i].name; i++) {
        int64_t age_ms = rows[i].age ? rows[i].age * SECOND_MS : HOUR_MS, pid = 5000000 + i;
        if (i == 0 || rows[i].terminal != rows[i - 1].terminal)
            group = pid;
        struct process_info process = {
            .id = {pid, (host_uptime_ms() - age_ms) * sysconf(_SC_CLK_TCK) / SECOND_MS},
            .parent = pid - 1,
            .group = group,
            .terminal = rows[i].terminal,
            .foreground_group = rows[i].background ? 1 : group};
        snprintf(process.name, sizeof process.name, "%s", rows[i].name);
        LIST_ADD(arena, &all, process);
    }
    return terminals_were_typed_at(arena, (struct terminals){terminals, COUNT_OF(terminals)}, all,
                                   (struct typing_query){now - MINUTE_MS, now, 0, runtime_names});
}

#define ON(program, device)                     \
    {                                           \
        .name = (program), .terminal = (device) \
    }
#define BEHIND(program, device)                                     \
    {                                                               \
        .name = (program), .terminal = (device), .background = true \
    }
#define NEW_ON(program, device)                           \
    {                                                     \
        .name = (program), .terminal = (device), .age = 3 \
    }
#define IS_OWNERS(...) is_owners((const struct row[]){__VA_ARGS__, {0}})

START_TEST(a_terminal_that_the_owner_opened_counts)
{
    ck_assert(IS_OWNERS(ON("sshd", NONE), ON("bash", TYPED_AT), ON("tmux: client", TYPED_AT)));
    ck_assert(IS_OWNERS(ON("code", NONE), ON("zsh", TYPED_AT), ON("claude", TYPED_AT)));
    ck_assert(IS_OWNERS(ON("sway", CONSOLE), ON("foot", CONSOLE), ON("bash", TYPED_AT)));
    ck_assert(IS_OWNERS(ON("sudo", OTHER_USERS), ON("bash", TYPED_AT)));
    ck_assert(IS_OWNERS(ON("bash", WINDOW), BEHIND("xterm", WINDOW), ON("bash", TYPED_AT)));
}
END_TEST

START_TEST(a_terminal_that_a_program_feeds_does_not)
{
    ck_assert(!IS_OWNERS(ON("tmux: server", NONE), ON("bash", TYPED_AT)));
    ck_assert(!IS_OWNERS(ON("screen", NONE), ON("bash", TYPED_AT)));
    ck_assert(!IS_OWNERS(ON("tmux: server", NONE), BEHIND("expect", PANE), ON("sh", TYPED_AT)));
    ck_assert(!IS_OWNERS(ON("codex", NONE), ON("bash", TYPED_AT)));
    ck_assert(!IS_OWNERS(ON("claude.exe", NONE), ON("pytest", NONE), ON("sh", TYPED_AT)));
    ck_assert(!IS_OWNERS(ON(".opencode", NONE), ON("sh", TYPED_AT)));
    ck_assert(!IS_OWNERS(ON("expect", WINDOW), ON("sh", TYPED_AT)));
    ck_assert(!IS_OWNERS(ON("pytest", NONE)));
}
END_TEST

START_TEST(what_a_terminal_answers_to_a_starting_program_does_not)
{
    ck_assert(!IS_OWNERS(ON("sshd", NONE), NEW_ON("tmux: client", TYPED_AT)));
    ck_assert(!IS_OWNERS(ON("loop.sh", TYPED_AT), NEW_ON("opencode", TYPED_AT)));
    ck_assert(IS_OWNERS(ON("claude", TYPED_AT), NEW_ON("git", TYPED_AT)));
}
END_TEST

static enum presence after_a_key(int64_t ago_ms)
{
    time_t now = time(NULL);
    struct utimbuf times = {.actime = now - ago_ms / SECOND_MS, .modtime = now};
    ck_assert_int_eq(utime(scratch_write("dev/pts/0", ""), &times), 0);
    return owner_presence(
        &(struct context){.arena = scratch_arena(), .host_dir = scratch_path("")});
}

START_TEST(the_owner_is_at_the_desk_for_three_minutes_whatever_is_printed)
{
    ck_assert_int_eq(after_a_key(2 * MINUTE_MS), PRESENCE_AT_DESK);
    ck_assert_int_eq(after_a_key(4 * MINUTE_MS), PRESENCE_AWAY);
    /* The clock has gone back since. */
    ck_assert_int_eq(after_a_key(-HOUR_MS), PRESENCE_AWAY);
}
END_TEST

START_TEST(no_terminal_is_away_and_an_unreadable_list_is_unknown)
{
    struct context ctx = {.arena = scratch_arena(), .host_dir = scratch_path("")};
    ck_assert_int_eq(owner_presence(&ctx), PRESENCE_AWAY);
    ck_assert_int_eq(symlink("dev", scratch_path("dev")), 0);
    ck_assert_int_eq(owner_presence(&ctx), PRESENCE_UNKNOWN);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("presence", a_terminal_that_the_owner_opened_counts,
                    a_terminal_that_a_program_feeds_does_not,
                    what_a_terminal_answers_to_a_starting_program_does_not,
                    the_owner_is_at_the_desk_for_three_minutes_whatever_is_printed,
                    no_terminal_is_away_and_an_unreadable_list_is_unknown);
}
