#include "base/file.h"
#include "runtime/codex/codex.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Real screens: the cursor's column and row, then the pane. A name starts with its verdict. */
#define SCREENS "tests/screens/codex"

enum { SCREEN_MAX_BYTES = 64 * 1024 };

static struct arena arena;

static const char *verdict(const char *name)
{
    static const char *const words[] = {[SCREEN_UNKNOWN] = "unknown",
                                        [SCREEN_READY] = "ready",
                                        [SCREEN_DRAFT] = "draft",
                                        [SCREEN_DIALOG] = "dialog"};
    struct error err;
    struct pane_view view = {0};
    char *rest = file_read(&arena, path_join(&arena, SCREENS, name), SCREEN_MAX_BYTES, NULL, &err);
    ck_assert_ptr_nonnull(rest);
    view.cursor_x = strtol(rest, &rest, 10);
    view.cursor_y = strtol(rest, &rest, 10);
    view.styled = rest + 1;
    struct codex_screen screen = codex_screen_parse(&arena, &view);
    return screen.new_thread || screen.side_thread ? "other" : words[screen.kind];
}

START_TEST(reads_real_screens)
{
    struct strings names, wrong = {0};
    struct error err;
    ck_assert(folder_list(&arena, SCREENS, &names, &err));
    ck_assert_uint_gt(names.count, 0);
    LIST_EACH (name, names) {
        if (!text_starts(*name, verdict(*name)))
            LIST_ADD(&arena, &wrong, text_format(&arena, "%s is %s", *name, verdict(*name)));
    }
    ck_assert_str_eq(strings_join(&arena, wrong, ", "), "");
}

START_TEST(a_shell_or_a_blank_pane_is_not_ready)
{
    static const char *const screens[] = {"", "\n\n", "$ \n", "› \n", "\033[2m› old message\n"};
    for (size_t i = 0; i < COUNT_OF(screens); i++) {
        struct pane_view view = {.styled = screens[i], .cursor_x = 2};
        ck_assert_int_ne(codex_read_screen(&arena, &view), SCREEN_READY);
    }
}

START_TEST(holds_a_line_only_if_nothing_else_can_be_in_the_composer)
{
    static const struct {
        const char *styled;
        int64_t cursor_y;
        bool holds;
    } cases[] = {
        {"• a\n\n\n› /goal\n  resume\n\n  footer\n", 4, true},
        {"• a\n\n──\n› /goal resume\n──\n  footer\n", 3, true},
        {"• a\n\n\n› /goal resume now\n\n  footer\n", 3, false},
        {"• a\n\n\n› resume\n\n  footer\n", 3, false},
        {"• a\n\n\n› /goal resume\n\n  mine\n\n  footer\n", 3, false},
        {"• a\n\n──\n› /goal resume\n\n  mine\n──\n  footer\n", 3, false},
        {"\n› /goal resume\n\n  footer\n", 1, false},
        {">_ OpenAI Codex\n\n\n› /goal resume\n\n  footer\n", 3, false},
    };
    const char *line = codex_runtime.goals->line(&arena, GOAL_RESUME);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct pane_view view = {
            .styled = cases[i].styled, .cursor_x = 8, .cursor_y = cases[i].cursor_y};
        struct target target = {.live = &(struct live){0}, .view = &view};
        ck_assert_msg(codex_runtime.screen.holds_line(&arena, &target, line) == cases[i].holds,
                      "%s", cases[i].styled);
    }
}

static struct recipe recipe_of(const char *words)
{
    struct recipe recipe = {0};
    codex_take_flags(&arena, &recipe, text_split(&arena, words, ' '));
    return recipe;
}

static const char *resumed(const char *words, const char *mode, bool job)
{
    struct recipe recipe = recipe_of(words);
    struct transcript transcript = {.permission_mode = mode, .model = "latest"};
    struct resumption resumption = {.root = "/nowhere",
                                    .session_id = "ID",
                                    .recipe = &recipe,
                                    .transcript = &transcript,
                                    .job = job,
                                    .prompt = "PROMPT"};
    ck_assert_int_eq(recipe.gap.kind, GAP_NONE);
    return strings_join(&arena, codex_runtime.plan_start(&arena, &resumption).arguments, " ");
}

START_TEST(flags_carry_over_without_selectors_or_the_prompt)
{
    ck_assert_str_eq(
        resumed("--no-daemon -m first resume --last -C sub -i a.png -c tui.x=1 hello", NULL, false),
        "resume --no-daemon -m latest -c tui.x=1 ID PROMPT");
    ck_assert_str_eq(
        resumed("exec --json --skip-git-repo-check hello", "read-only/never", true),
        "exec --json --model latest --skip-git-repo-check --sandbox read-only resume ID PROMPT");
}

START_TEST(the_last_recorded_mode_replaces_wider_flags)
{
    ck_assert_str_eq(
        resumed("--yolo", "workspace-write/untrusted", false),
        "resume --model latest --sandbox workspace-write --ask-for-approval untrusted ID PROMPT");
    ck_assert_str_eq(
        resumed("-s danger-full-access -a never", "novel/granular", false),
        "resume --model latest --sandbox read-only --ask-for-approval on-request ID PROMPT");
    ck_assert_str_eq(resumed("--dangerously-bypass-approvals-and-sandbox", NULL, false),
                     "resume --model latest ID PROMPT");
}

static bool is_given_untrusted(const char *script, bool locks_writer)
{
    const char *program = scratch_write("codex", script);
    ck_assert_int_eq(chmod(program, S_IRWXU), 0);
    struct resumption resumption = {
        .session_id = "ID",
        .recipe = &(struct recipe){0},
        .transcript = &(struct transcript){.permission_mode = "read-only/untrusted"},
        .last_seen.marker = locks_writer ? "lock" : NULL,
        .client = &(struct child){.argv = STRINGS(&arena, program), .timeout_ms = 20000}};
    return strings_contain(codex_runtime.plan_start(&arena, &resumption).arguments, "untrusted");
}

START_TEST(the_installed_client_says_whether_it_takes_untrusted)
{
    ck_assert(!is_given_untrusted("#!/bin/sh\necho \"invalid value '$3'\" >&2; exit 2\n", false));
    ck_assert(is_given_untrusted("#!/bin/sh\n", true));
    ck_assert(is_given_untrusted("#!/bin/sh\nexit 1\n", true));
}

START_TEST(what_cannot_be_repeated_is_an_obstacle_and_no_secret_is_kept)
{
    static const char *const lines[] = {"--novel s3cret", "--remote ws://s3cret",
                                        "-c mcp_servers.x.env.KEY=s3cret",
                                        "--config=model_providers.x.http_headers={k=s3cret}",
                                        "-c model_providers.x.base_url=https://s3cret@host"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        struct recipe recipe = recipe_of(lines[i]);
        ck_assert_int_ne(recipe.gap.kind, GAP_NONE);
        ck_assert_ptr_null(strstr(record_encode(&arena, &recipe_shape, &recipe), "s3cret"));
    }
}

START_TEST(finds_a_setting_in_any_table)
{
    const char *toml = "# env_key = \"NO\"\n[p.a]\nenv_key=\"A\" # why\r\nenv_key_help = \"NO\"\n"
                       "p.b.env_key = 'B'\nc = { my_env_key = \"NO\", env_key = \"C\" }\nenv_key =";
    ck_assert_str_eq(strings_join(&arena, codex_settings_in(&arena, toml, "env_key"), ""), "ABC");
}

START_TEST(a_window_is_a_threads_only_by_its_whole_name_and_folder)
{
    static const char *const own[] = {"Fix the login page | api", "⠙ Fix the login page | api",
                                      "[ ! ] Action Required | Fix the login page | api",
                                      "Fix the login pag... | api"};
    static const char *const others[] = {"Do not Fix the login page | api",
                                         "Fix the login | api",
                                         "Fix the login page | web",
                                         "Fix the login page",
                                         "api",
                                         ""};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        ck_assert_msg(codex_titles_window(&arena, own[i], "Fix the login page", "/w/api"), "%s",
                      own[i]);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert_msg(!codex_titles_window(&arena, others[i], "Fix the login page", "/w/api"), "%s",
                      others[i]);
}

Suite *test_suite(void)
{
    return SUITE_OF(
        "codex", a_window_is_a_threads_only_by_its_whole_name_and_folder, reads_real_screens,
        a_shell_or_a_blank_pane_is_not_ready, flags_carry_over_without_selectors_or_the_prompt,
        the_last_recorded_mode_replaces_wider_flags,
        the_installed_client_says_whether_it_takes_untrusted,
        what_cannot_be_repeated_is_an_obstacle_and_no_secret_is_kept, finds_a_setting_in_any_table,
        holds_a_line_only_if_nothing_else_can_be_in_the_composer);
}
