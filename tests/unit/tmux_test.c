/* Panes of a real tmux server of the test's own, with `cat` for a client. */
#include "base/clock.h"
#include "base/file.h"
#include "host/child.h"
#include "host/tmux_window.h"
#include "runtime/typing.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <stdlib.h>
#include <string.h>

#define RULE "────────\n"
#define TMUX(socket, ...) run_tmux(socket, STRINGS(scratch_arena(), __VA_ARGS__))
#define UNTIL(condition)                                                                \
    for (int64_t deadline = deadline_in(20 * SECOND_MS); !(condition); clock_sleep(20)) \
    ck_assert_msg(deadline_left(deadline) > 0, "never: %s", #condition)

static const struct keyboard plain_keys = {.strokes[KEY_SUBMIT] = "Enter"};

static struct live live;
static struct error err;

static const char *run_tmux(const char *socket, struct strings words)
{
    struct arena *arena = scratch_arena();
    struct child child = {
        .argv = STRINGS(arena, "tmux", "-u", "-f", "/dev/null", "-S", scratch_path(socket)),
        .env = STRINGS(arena, "PATH=/usr/local/bin:/usr/bin:/bin", "SHELL=/bin/sh", "LANG=C.UTF-8",
                       text_format(arena, "HOME=%s", scratch_path(""))),
        .timeout_ms = MINUTE_MS};
    strings_extend(arena, &child.argv, words);
    return text_or(child_output(arena, &child, &err), "");
}

static void stop_servers(void)
{
    TMUX("terminal", "kill-server");
    TMUX("server", "kill-server");
}

/* The client is in a window that is not the current one. */
static void start(void)
{
    struct process_info info;
    /* A test that fails runs no exit handler, so the server also ends itself. */
    TMUX("server", "new-session", "-d", "sh", "-c", "sleep 90; tmux kill-server");
    ck_assert_int_eq(atexit(stop_servers), 0);
    int64_t pid =
        strtoll(TMUX("server", "new-window", "-dPF", "#{pane_pid}", "cat", "-"), NULL, 10);
    UNTIL(process_read(pid, &info, &err) && text_equal(info.name, "cat") &&
          pane_of_process(scratch_arena(), pid, &live.pane, &err) && live.pane.socket);
    live.process = info.id;
}

static struct pane_view look(void)
{
    struct pane_view view;
    ck_assert_msg(pane_look(scratch_arena(), &live.pane, live.process, &view, &err), "%s",
                  err.message);
    return view;
}

static bool may_type(void)
{
    return typing_look(scratch_arena(), &live, &(struct pane_view){0}, &err);
}

START_TEST(keys_are_sent_only_where_they_reach_that_process_alone)
{
    start();
    ck_assert(may_type());
    TMUX("server", "set-option", "-w", "-t", live.pane.id, "synchronize-panes", "on");
    ck_assert(may_type());
    TMUX("server", "split-window", "-d", "-t", live.pane.id, "cat", "-");
    ck_assert(look().holds_process && !may_type());
    TMUX("server", "set-option", "-p", "-t", "%2", "synchronize-panes", "off");
    ck_assert(may_type());
    live.process.start--;
    ck_assert(!look().holds_process && !may_type());
    live.process.start++;
    live.pane.id = "%0";
    ck_assert(!look().holds_process && !may_type());
}
END_TEST

/* tmux would continue a pane's own first process, so these are its children. */
START_TEST(keys_do_not_reach_a_process_that_is_stopped_or_in_the_background)
{
    static const char *const scripts[] = {
        "sh -c 'echo $$ >$0; kill -STOP $$' $0 & exec cat",
        "set -m; sh -c 'echo $$ >$0; exec sleep 60' $0 & exec cat"};
    struct arena *arena = scratch_arena();
    start();
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        struct process_info info;
        const char *path = scratch_write("pid", "");
        TMUX("server", "new-window", "-d", "sh", "-c", scripts[i], path);
        UNTIL(process_read(strtoll(scratch_read("pid"), NULL, 10), &info, &err) &&
              (info.stopped || text_equal(info.name, "sleep")));
        live.process = info.id;
        live.pane.id = text_format(arena, "%%%zu", i + 2);
        struct pane_view view = look();
        ck_assert(processes_end(&live.process, 1));
        ck_assert(view.holds_process && !view.in_foreground);
    }
}
END_TEST

START_TEST(a_pane_of_another_server_at_the_same_socket_is_missing)
{
    start();
    live.pane.server_pid++;
    ck_assert(!pane_look(scratch_arena(), &live.pane, live.process, &(struct pane_view){0}, &err));
    ck_assert(error_is_missing(&err));
}
END_TEST

START_TEST(an_owner_who_looks_at_a_pane_holds_keys_back_and_is_remembered)
{
    start();
    TMUX("terminal", "new-session", "-d", "env", "-u", "TMUX",
         tmux_in_path(scratch_arena(), getenv("PATH")), "-S", live.pane.socket, "attach");
    UNTIL(*TMUX("server", "list-clients"));
    ck_assert(!look().seen_ms && may_type());
    int64_t shown_ms = clock_ms(CLOCK_REALTIME);
    TMUX("server", "select-window", "-t", live.pane.id);
    ck_assert(look().owner_present && !may_type());
    ck_assert_int_ge(look().seen_ms, shown_ms);
    TMUX("server", "last-window", ";", "detach-client", "-s", live.pane.session);
    ck_assert(look().seen_ms && may_type());
    ck_assert_int_gt(look().input_ms, shown_ms - HOUR_MS);
}
END_TEST

static const char *first_row(struct arena *arena, const struct pane_view *view)
{
    return screen_rows_text(arena, screen_rows(arena, view), 0, 1);
}

START_TEST(enter_is_pressed_only_for_a_line_that_the_composer_holds)
{
    struct arena *arena = scratch_arena();
    start();
    ck_assert(!typing_finish(arena, &live, &plain_keys, false, &err));
    ck_assert(pane_paste(arena, &live.pane, "draft", &err));
    UNTIL(look().cursor_x > 0);
    ck_assert(!typing_submit(arena, &live, &plain_keys, first_row, "line", &err));
    ck_assert(text_starts(look().text, "draft\n\n") && look().cursor_y == 0);
    ck_assert(typing_finish(arena, &live, &plain_keys, true, &err));
    UNTIL(look().cursor_y > 0);
}
END_TEST

START_TEST(a_name_or_argument_of_a_window_is_never_a_command_of_tmux)
{
    struct arena *arena = scratch_arena();
    start();
    struct strings argv = STRINGS(arena, "sh", "-c", "echo \"$1$2\" >\"$0\"; exec cat",
                                  scratch_write("said", ""), "a;", "b");
    ck_assert(tmux_open_window(arena, &live.pane, &(struct new_window){"s", "#{pid};", NULL, argv},
                               &err));
    UNTIL(text_equal(scratch_read("said"), "a;b\n"));
    ck_assert(strstr(TMUX("server", "list-windows", "-F", "#W"), "#{pid};"));
}
END_TEST

static const char *always_empty(struct arena *arena, const struct pane_view *view)
{
    (void)arena, (void)view;
    return "";
}

START_TEST(a_paste_that_does_not_show_is_not_followed_by_enter)
{
    start();
    ck_assert(!typing_submit(scratch_arena(), &live, &plain_keys, always_empty, "line", &err));
    ck_assert(look().cursor_x > 0 && look().cursor_y == 0);
}
END_TEST

/* Makes `live` a new window, idle by its session file, which shows `next` after a key. */
static void show(const char *screen, const char *word, const char *next)
{
    static const char script[] =
        "stty -icanon -echo; printf %s \"$0\"; head -c1 >/dev/null; printf %s \"$1\"; read -r _";
    struct process_info info;
    int64_t pid = strtoll(
        TMUX("server", "new-window", "-dPF", "#{pane_pid}", "sh", "-c", script, screen, next), NULL,
        10);
    UNTIL(process_read(pid, &info, &err) && text_equal(info.name, "sh") &&
          pane_of_process(scratch_arena(), pid, &live.pane, &err) && live.pane.socket);
    live.process = info.id;
    live.session_id = "id";
    live.status = LIVE_IDLE;
    live.marker = scratch_write("session", scratch_json("{'sessionId':'id','status':'idle'}"));
    UNTIL(strstr(look().text, word));
}

START_TEST(an_earlier_paste_is_sent_only_after_a_fresh_look)
{
    static const char *const screens[RUNTIME_COUNT] = {
        [RUNTIME_CLAUDE] = RULE "❯ line\n" RULE, [RUNTIME_CODEX] = "• reply\n\n\n› line"};
    struct arena *arena = scratch_arena();
    struct target target = {scratch_path("root"), &live, .transcript = &(struct transcript){0}};
    start();
    for (int id = RUNTIME_CLAUDE; id <= RUNTIME_CODEX; id++) {
        show(screens[id], "line", "");
        ck_assert(!runtime_of(id)->screen.submit_line(arena, &target, "other", &err));
        ck_assert(runtime_of(id)->screen.submit_line(arena, &target, "line", &err));
    }
}
END_TEST

START_TEST(no_key_goes_to_a_claude_that_has_changed_since_it_was_chosen)
{
    static const char *const cases[][2] = {
        {RULE "❯ draft\n" RULE, "{'sessionId':'id','status':'busy'}"},
        {RULE "❯ draft\n" RULE, "{'sessionId':'other','status':'idle'}"},
        {RULE
         "What do you want to do?\n❯ 1. Stop and wait for limit to reset\nesc to cancel, draft",
         "{'sessionId':'id','status':'idle'}"},
    };
    struct target target = {.live = &live, .transcript = &(struct transcript){0}};
    start();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        show(cases[i][0], "draft", "");
        scratch_write("session", scratch_json("%s", cases[i][1]));
        ck_assert(!runtime_of(RUNTIME_CLAUDE)
                       ->nudge(scratch_arena(), &target, ROUTE_PASTE, "line", &err));
        ck_assert_msg(strstr(err.message, "changed") || strstr(err.message, "moved on"), "%s",
                      err.message);
    }
}
END_TEST

START_TEST(a_second_draft_behind_the_limit_menu_is_not_stashed_over_the_first)
{
    struct target target = {.live = &live, .transcript = &(struct transcript){.refusal.key = "k"}};
    start();
    show(RULE "What do you want to do?\n❯ 1. Stop and wait for limit to reset\nesc to cancel",
         "cancel", "\033[2J\033[H" RULE "❯ second\n" RULE "  draft stashed\n");
    ck_assert(
        !runtime_of(RUNTIME_CLAUDE)->nudge(scratch_arena(), &target, ROUTE_PASTE, "line", &err));
    ck_assert_msg(strstr(err.message, "a draft that must stay"), "%s", err.message);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("tmux", keys_are_sent_only_where_they_reach_that_process_alone,
                    keys_do_not_reach_a_process_that_is_stopped_or_in_the_background,
                    a_pane_of_another_server_at_the_same_socket_is_missing,
                    an_owner_who_looks_at_a_pane_holds_keys_back_and_is_remembered,
                    enter_is_pressed_only_for_a_line_that_the_composer_holds,
                    a_name_or_argument_of_a_window_is_never_a_command_of_tmux,
                    a_paste_that_does_not_show_is_not_followed_by_enter,
                    an_earlier_paste_is_sent_only_after_a_fresh_look,
                    no_key_goes_to_a_claude_that_has_changed_since_it_was_chosen,
                    a_second_draft_behind_the_limit_menu_is_not_stashed_over_the_first);
}
