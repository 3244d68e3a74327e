/* What the runtimes refuse to do, with the test's own process standing for a client. */
#include "base/file.h"
#include "runtime/remedy.h"
#include "runtime/runtime.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define ARENA scratch_arena()
#define ROOT scratch_path("")
#define CLAUDE runtime_of(RUNTIME_CLAUDE)
#define CODEX runtime_of(RUNTIME_CODEX)
#define RULE "────────\n"
#define TAG "[rouse:0123456789ab]"

static struct error err;

static struct live ourselves(void)
{
    struct process_info info;
    ck_assert(process_read(getpid(), &info, &err));
    return (struct live){.session_id = "id", .process = info.id};
}

/* A folder cannot be read as a file, whoever runs the test. */
static void make_folder(const char *name)
{
    ck_assert(folder_make(scratch_path(name), &err));
}

static const char *listen_at(const char *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", scratch_path(name));
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    ck_assert(bind(fd, (struct sockaddr *)&address, sizeof address) == 0 && listen(fd, 4) == 0);
    return scratch_path(name);
}

static struct route_choice choice_for(enum input input, const struct runtime *runtime,
                                      struct live live, struct transcript transcript,
                                      const char *screen)
{
    struct pane_view view = {
        .styled = text_format(ARENA, "%s%s", scratch_repeat("\n", 12), text_or(screen, "")),
        .cursor_x = 2,
        .cursor_y = 12};
    struct target target = {ROOT, &live, &transcript, &(struct recipe){0},
                            .view = screen ? &view : NULL};
    struct route_choice chosen;
    ck_assert(runtime->choose_route(ARENA, &target, input, &chosen, &err));
    return chosen;
}

static struct route_choice choice(const struct runtime *runtime, struct live live,
                                  struct transcript transcript, const char *screen)
{
    return choice_for(INPUT_PROMPT, runtime, live, transcript, screen);
}

START_TEST(claude_is_typed_at_only_where_nothing_can_be_lost_or_decided)
{
    static const char menu[] = RULE "  What do you want to do?\n  ❯ 1. Stop and wait for limit to "
                                    "reset\n  esc to cancel\n";
    static const struct {
        struct live live;
        struct transcript transcript;
        const char *screen;
        enum blocker blocker;
    } cases[] = {
        {{0}, {0}, RULE "❯ draft\n" RULE, BLOCKER_NONE},
        {{0}, {.refusal.key = "k"}, menu, BLOCKER_NONE},
        {{0}, {0}, menu, BLOCKER_DIALOG},
        {{.status = LIVE_ASKING}, {0}, RULE "❯\n" RULE, BLOCKER_DIALOG},
        {{.status = LIVE_DIALOG}, {0}, RULE "❯\n" RULE, BLOCKER_DIALOG},
        {{.status = LIVE_ASKING}, {0}, NULL, BLOCKER_DIALOG},
        {{0}, {0}, RULE "❯ draft\n" RULE "  draft stashed\n", BLOCKER_DRAFT},
        {{0}, {0}, RULE "❯\n" RULE "  draft stashed\n", BLOCKER_NONE},
        {{0}, {0}, "something else\n", BLOCKER_DIALOG},
        {{0}, {0}, RULE "! ls\n" RULE, BLOCKER_DRAFT},
        {{0}, {0}, RULE "❯ " TAG "\n" RULE, BLOCKER_PENDING},
        {{0}, {.queued_token = "t"}, RULE "❯\n" RULE, BLOCKER_PENDING},
        {{.job = true}, {0}, RULE "❯\n" RULE, BLOCKER_UNREACHABLE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_msg(choice(CLAUDE, cases[i].live, cases[i].transcript, cases[i].screen).blocker ==
                          cases[i].blocker,
                      "case %zu", i);
}
END_TEST

static enum blocker blocker_over_a_stash(enum input input, const char *typed)
{
    const char *screen = text_format(ARENA, RULE "❯ %s\n" RULE "  draft stashed\n", typed);
    return choice_for(input, CLAUDE, (struct live){0}, (struct transcript){0}, screen).blocker;
}

START_TEST(a_compact_that_was_cut_short_is_no_draft_to_the_next_one)
{
    ck_assert_int_eq(blocker_over_a_stash(INPUT_COMPACT, "/compact"), BLOCKER_NONE);
    ck_assert_int_eq(blocker_over_a_stash(INPUT_COMPACT, "a thought"), BLOCKER_DRAFT);
    ck_assert_int_eq(blocker_over_a_stash(INPUT_PROMPT, "/compact"), BLOCKER_DRAFT);
}
END_TEST

START_TEST(codex_is_typed_at_only_in_the_empty_composer_of_that_thread)
{
    static const char empty[] = "› \033[2mhint\033[0m\n";
    static const struct {
        struct live live;
        const char *screen;
        enum blocker blocker;
    } cases[] = {
        {{0}, empty, BLOCKER_NONE},
        {{0}, "› draft\n", BLOCKER_DRAFT},
        {{0}, "› " TAG "\n", BLOCKER_PENDING},
        {{0}, "› 1. Yes\n", BLOCKER_DIALOG},
        {{0}, "› \033[2mhint\033[0m\n\n  Side from main\n", BLOCKER_UNREACHABLE},
        {{.has_subagents = true}, empty, BLOCKER_UNREACHABLE},
        {{.has_subagents = true}, "› \033[2mhint\033[0m\n\n  Main [default]\n", BLOCKER_NONE},
        {{.shared = true}, empty, BLOCKER_UNREACHABLE},
        {{.job = true}, empty, BLOCKER_UNREACHABLE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_msg(
            choice(CODEX, cases[i].live, (struct transcript){0}, cases[i].screen).blocker ==
                cases[i].blocker,
            "case %zu", i);
}
END_TEST

START_TEST(a_socket_is_used_only_if_that_process_listens_and_is_known_to_accept)
{
    struct live live = ourselves();
    live.inbox = listen_at("inbox");
    ck_assert_int_eq(choice(CLAUDE, live, (struct transcript){0}, NULL).route, ROUTE_SOCKET);
    make_folder("settings.json");
    ck_assert_int_eq(choice(CLAUDE, live, (struct transcript){0}, NULL).route, ROUTE_NONE);
    ck_assert(CLAUDE->nudge(ARENA, &(struct target){.live = &live}, ROUTE_SOCKET, "line", &err));
    live.process.pid++;
    ck_assert(!CLAUDE->nudge(ARENA, &(struct target){.live = &live}, ROUTE_SOCKET, "line", &err));
}
END_TEST

START_TEST(no_program_is_run_for_a_holder_that_has_ended)
{
    struct live live = ourselves();
    live.process = (struct process){INT32_MAX, live.process.start};
    struct target target = {ROOT, &live, NULL, &(struct recipe){0}, .view = NULL};
    ck_assert(!CODEX->nudge(ARENA, &target, ROUTE_QUEUE, "line", &err));
    ck_assert_int_eq(err.status, EX_REFUSED);
}
END_TEST

START_TEST(an_id_that_could_be_a_path_or_a_flag_names_no_session)
{
    const char *path;
    make_folder("projects/api");
    scratch_write("projects/api/-x.jsonl", "");
    scratch_write("projects/api/x.jsonl", "");
    ck_assert(CLAUDE->find_transcript(ARENA, ROOT, "x", &path, &err) && path);
    ck_assert(CLAUDE->find_transcript(ARENA, ROOT, "-x", &path, &err) && !path);
    make_folder("projects/api/a");
    ck_assert(CLAUDE->find_transcript(ARENA, ROOT, "a/../x", &path, &err) && !path);
}
END_TEST

static enum gap_kind codex_obstacle(void)
{
    struct recipe recipe = {0};
    struct live live = ourselves();
    ck_assert(CODEX->record_recipe(ARENA, ROOT, &live, &recipe, &err));
    return recipe.gap.kind;
}

static bool sets_sandbox_of_own_command(void)
{
    struct resumption resumption = {.root = ROOT,
                                    .session_id = "id",
                                    .recipe = &(struct recipe){0},
                                    .transcript = &(struct transcript){.permission_mode = "a/b"},
                                    .own_command = true};
    return strings_contain(CODEX->plan_start(ARENA, &resumption).arguments, "--sandbox");
}

START_TEST(a_permission_profile_is_never_dropped_even_if_it_cannot_be_read)
{
    ck_assert(!codex_obstacle() && sets_sandbox_of_own_command());
    const char *path = scratch_write("config.toml", "default_permissions = \"mine\"\n");
    ck_assert(codex_obstacle() && !sets_sandbox_of_own_command());
    ck_assert_int_eq(unlink(path), 0);
    make_folder("config.toml");
    ck_assert(codex_obstacle() && !sets_sandbox_of_own_command());
    ck_assert(!CODEX->goals->read(ARENA, ROOT, &(struct goals){0}, &err));
}
END_TEST

START_TEST(a_daemon_is_listed_or_the_search_fails)
{
    struct lives lives = {0};
    make_folder("app-server-daemon");
    scratch_write("app-server-daemon/daemon.pid", scratch_json("{'pid':%d}", getpid()));
    ck_assert(CODEX->find_live(ARENA, &(struct live_query){.root = ROOT}, &lives, &err));
    ck_assert(pids_contain(lives.daemons, getpid()));
    make_folder("app-server-daemon/daemon-updater.pid");
    ck_assert(!CODEX->find_live(ARENA, &(struct live_query){.root = ROOT}, &lives, &err));
}
END_TEST

START_TEST(the_objective_of_a_goal_loses_its_secrets)
{
    sqlite3 *db;
    struct goals goals;
    ck_assert_int_eq(sqlite3_open(scratch_path("goals_1.sqlite"), &db), SQLITE_OK);
    sqlite3_exec(db,
                 "CREATE TABLE thread_goals AS SELECT 't' thread_id, 'g' goal_id,"
                 " 'deploy with ghp_abc' objective, 'active' status, 1 updated_at_ms",
                 NULL, NULL, NULL);
    sqlite3_close(db);
    ck_assert(CODEX->goals->read(ARENA, ROOT, &goals, &err) && goals.count == 1);
    ck_assert_str_eq(goals.items[0].objective, "deploy with ***");
}
END_TEST

START_TEST(the_cursor_of_a_stored_transcript_keeps_its_names)
{
    struct transcript transcript;
    record_decode(ARENA, &transcript_shape,
                  scratch_json("{'inode':1,'offset':2,'runtime':'codex','memo':{'seam':3}}"),
                  &transcript);
    ck_assert(transcript.inode == 1 && transcript.offset == 2 && transcript.read_state.seam == 3);
    ck_assert_int_eq(transcript.runtime, RUNTIME_CODEX);
}
END_TEST

START_TEST(a_suspended_client_gets_no_message)
{
    struct process_info child;
    pid_t pid = fork();
    if (pid == 0)
        _exit(raise(SIGSTOP));
    waitpid(pid, NULL, WUNTRACED);
    ck_assert(process_read(pid, &child, &err));
    struct live live = {.process = child.id, .inbox = listen_at("inbox")};
    enum route route = choice(CLAUDE, live, (struct transcript){0}, NULL).route;
    kill(pid, SIGKILL);
    ck_assert_int_eq(route, ROUTE_NONE);
}
END_TEST

START_TEST(a_pane_too_short_to_show_a_paste_is_not_typed_into)
{
    struct target target = {ROOT, &(struct live){0}, &(struct transcript){0}, NULL,
                            .view = &(struct pane_view){.styled = RULE "❯\n" RULE}};
    struct route_choice chosen;
    ck_assert(CLAUDE->choose_route(ARENA, &target, INPUT_PROMPT, &chosen, &err));
    ck_assert_int_eq(chosen.route, ROUTE_NONE);
}
END_TEST

static void hold_rollout(int number, const char *line)
{
    const char *name =
        text_format(ARENA, "sessions/rollout-0000000%d-3bd6-7951-a469-a46e52f51c2d.jsonl", number);
    make_folder("sessions");
    ck_assert_int_ge(open(scratch_write(name, scratch_json("%s", line)), O_WRONLY), 0);
}

START_TEST(a_subagent_that_cannot_be_read_counts_as_working)
{
    struct lives lives = {0};
    struct live_query query = {.root = ROOT, .known = {(int64_t[]){getpid()}, 1}};
    hold_rollout(1, "{'type':'session_meta','payload':{'id':'a','source':'cli'}}\n");
    hold_rollout(2, "{'type':'novel','payload':{'source':{'subagent':{}}}}\n");
    ck_assert(CODEX->find_live(ARENA, &query, &lives, &err));
    ck_assert(lives.count == 1 && lives.items[0].subagent_working);
}
END_TEST

START_TEST(a_refused_login_is_the_owners_whatever_its_status)
{
    struct refusal refusal = {.error_type = "authentication_failed", .http_status = 503};
    refusal_judge(&refusal, NULL);
    ck_assert_int_eq(refusal.remedy, REMEDY_OWNER);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "runtime", claude_is_typed_at_only_where_nothing_can_be_lost_or_decided,
        a_compact_that_was_cut_short_is_no_draft_to_the_next_one,
        codex_is_typed_at_only_in_the_empty_composer_of_that_thread,
        a_socket_is_used_only_if_that_process_listens_and_is_known_to_accept,
        no_program_is_run_for_a_holder_that_has_ended,
        an_id_that_could_be_a_path_or_a_flag_names_no_session,
        a_permission_profile_is_never_dropped_even_if_it_cannot_be_read,
        a_daemon_is_listed_or_the_search_fails, the_objective_of_a_goal_loses_its_secrets,
        the_cursor_of_a_stored_transcript_keeps_its_names, a_suspended_client_gets_no_message,
        a_pane_too_short_to_show_a_paste_is_not_typed_into,
        a_subagent_that_cannot_be_read_counts_as_working,
        a_refused_login_is_the_owners_whatever_its_status);
}
