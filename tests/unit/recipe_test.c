#include "runtime/claude/claude.h"
#include "support/unit.h"
#include "words/gap.h"

static struct arena arena;

static struct recipe recipe_of(const char *command)
{
    struct recipe recipe = {0};
    recipe_take_flags(&arena, &recipe, claude_flags, text_split(&arena, command, ' '));
    return recipe;
}

static const char *joined(struct strings words)
{
    return strings_join(&arena, words, " ");
}

START_TEST(flags_carry_over_without_selectors_or_the_prompt)
{
    static const char *const cases[][2] = {
        {"hello --model opus world", "--model opus"},
        {"--model=opus hello", "--model=opus"},
        {"--session-id 1 -c --resume 2 --fork-session --verbose", "--verbose"},
        {"--resume --verbose", "--verbose"},
        {"--allowedTools Read Edit -c hello", "--allowedTools Read Edit"},
        {"--add-dir a -- --no-such-flag", "--add-dir a"},
        {"--append-system-prompt --be-brief", "--append-system-prompt --be-brief"},
        {"-cp hello", ""},
        {"-cdhooks hello", "-d hooks"},
        {"-w feature --tmux=classic --name api", ""},
        {"--settings s.json --mcp-config a.json b", "--settings s.json --mcp-config a.json b"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct recipe recipe = recipe_of(cases[i][0]);
        ck_assert_int_eq(recipe.gap.kind, GAP_NONE);
        ck_assert_str_eq(joined(recipe.flags), cases[i][1]);
    }
}
END_TEST

START_TEST(the_owners_flags_take_values_as_they_are_written)
{
    struct recipe recipe = {
        .own_flags = STRINGS(&arena, "--bare2", "--one X", "--maybe [X]", "--many X...", "--bg")};
    recipe_take_flags(&arena, &recipe, claude_flags,
                      text_split(&arena, "--bare2 hello --one a hello --maybe --many b c", ' '));
    ck_assert_int_eq(recipe.gap.kind, GAP_NONE);
    ck_assert_str_eq(joined(recipe.flags), "--bare2 --one a --maybe --many b c");
    recipe_take_flags(&arena, &recipe, claude_flags, STRINGS(&arena, "--bg"));
    ck_assert_int_ne(recipe.gap.kind, GAP_NONE);
}
END_TEST

START_TEST(only_a_model_chosen_since_the_start_replaces_the_flag)
{
    struct recipe recipe = recipe_of("--model opus");
    struct transcript transcript = {.model_set = "haiku", .model_set_ms = 2};
    struct resumption resumption = {
        .session_id = "ID", .recipe = &recipe, .transcript = &transcript};
    recipe.started_ms = 1;
    ck_assert_str_eq(joined(claude_resume_arguments(&arena, &resumption)),
                     "--resume ID --model haiku");
    recipe.started_ms = 3;
    ck_assert_str_eq(joined(claude_resume_arguments(&arena, &resumption)),
                     "--resume ID --model opus");
}
END_TEST

START_TEST(what_cannot_be_repeated_is_named_and_its_value_is_not_kept)
{
    static const char *const cases[][2] = {
        {"--api-key=secret", "unknown flag --api-key"},
        {"--new --model secret", "unknown flag --new"},
        {"-cZsecret", "unknown flag -Z"},
        {"--settings {\"env\":\"secret\"}", "the value of --settings"},
        {"--mcp-config a.json {secret}", "the value of --mcp-config"},
        {"--mcp-config /dev/fd/63", "the value of --mcp-config"},
        {"--plugin-url https://example.org/p.zip?key=secret", "the value of --plugin-url"},
        {"--system-prompt DB_PASSWORD=secret", "the value of --system-prompt"},
        {"--a://me:secret@b", "unknown flag --a://***@b"},
        {"--input-format stream-json", "it was started with --input-format"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct recipe recipe = recipe_of(cases[i][0]);
        ck_assert_msg(text_starts(gap_words(&arena, recipe.gap), cases[i][1]), "%s", cases[i][0]);
        ck_assert_int_ne(sqlite3_strglob("*secret*", record_encode(&arena, &recipe_shape, &recipe)),
                         0);
    }
}
END_TEST

START_TEST(settings_carry_over_and_credentials_only_by_name)
{
    struct recipe recipe = {0};
    recipe_take_variables(
        &arena, &recipe, claude_variable_fate,
        STRINGS(&arena, "PATH=/bin", "LC_TIME=C", "ANTHROPIC_MODEL=opus",
                "CLAUDE_CODE_MAX_OUTPUT_TOKENS=9", "CLAUDE_CODE_API_KEY_HELPER_TTL_MS=9",
                "http_proxy=http://proxy:3128", "ANTHROPIC_API_KEY=x", "CLAUDE_CODE_OAUTH_TOKEN=x",
                "ANTHROPIC_CUSTOM_HEADERS=x", "ANTHROPIC_BASE_URL=https://me:x@example.org",
                "HTTPS_PROXY=me:x@proxy:3128", "ANTHROPIC_AUTH_TOKEN=", "GITHUB_TOKEN=x",
                "CLAUDE_CODE_SESSION_ID=1", "TMUX_PANE=%1", "no equals sign"));
    ck_assert_str_eq(joined(recipe.variables),
                     "PATH=/bin LC_TIME=C ANTHROPIC_MODEL=opus CLAUDE_CODE_MAX_OUTPUT_TOKENS=9 "
                     "CLAUDE_CODE_API_KEY_HELPER_TTL_MS=9 http_proxy=http://proxy:3128");
    ck_assert_str_eq(joined(recipe.credentials),
                     "ANTHROPIC_API_KEY CLAUDE_CODE_OAUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS "
                     "ANTHROPIC_BASE_URL HTTPS_PROXY");
}
END_TEST

START_TEST(an_unknown_setting_is_kept_by_name_unless_it_is_a_switch)
{
    struct recipe recipe = {0};
    recipe_take_variables(&arena, &recipe, claude_variable_fate,
                          STRINGS(&arena, "CLAUDE_GITHUB_PAT=hunter2", "CLAUDE_CODE_NOVEL=1",
                                  "CLAUDE_PIN=1234", "LC_SMUGGLED=hunter2", "CLAUDE_EMPTY="));
    recipe_take_variables(&arena, &recipe, runtime_of(RUNTIME_CODEX)->variable_fate,
                          STRINGS(&arena, "CODEX_NOVEL=hunter2", "CODEX_THREAD_ID=1"));
    ck_assert_str_eq(joined(recipe.variables), "CLAUDE_CODE_NOVEL=1");
    ck_assert_str_eq(joined(recipe.unstored), "CLAUDE_GITHUB_PAT CLAUDE_PIN CODEX_NOVEL");
    ck_assert_uint_eq(recipe.credentials.count, 0);
}
END_TEST

START_TEST(its_other_variables_are_kept_by_name_alone_and_a_logins_apart)
{
    struct recipe recipe = {0};
    recipe_take_variables(&arena, &recipe, claude_variable_fate,
                          STRINGS(&arena, "DATABASE_URL=x", "DEBUG=1", "HOST=x", "SNAPSHOT_DIR=x",
                                  "EMPTY=", "BASH_FUNC_f%%=x", "TERM=x", "SHLVL=2",
                                  "SSH_CONNECTION=x", "GNOME_TERMINAL_SCREEN=x",
                                  "XDG_CURRENT_DESKTOP=x", "DIRENV_DIFF=x", "VIRTUAL_ENV_PROMPT=x",
                                  "npm_command=x"));
    ck_assert_uint_eq(recipe.variables.count, 0);
    ck_assert_str_eq(joined(recipe.own), "DATABASE_URL DEBUG HOST SNAPSHOT_DIR");
    ck_assert_str_eq(joined(recipe.ambient),
                     "SSH_CONNECTION GNOME_TERMINAL_SCREEN XDG_CURRENT_DESKTOP "
                     "DIRENV_DIFF VIRTUAL_ENV_PROMPT npm_command");
}
END_TEST

START_TEST(a_recipe_of_an_earlier_release_loses_its_secrets_and_nothing_else)
{
    struct recipe recipe = {
        .flags = STRINGS(&arena, "--model", "opus"),
        .variables = STRINGS(&arena, "PATH=/bin", "CLAUDE_GITHUB_PAT=hunter2",
                             "ANTHROPIC_BASE_URL=https://gate/ghp_hunter2hunter2hunter2"),
        .credentials = STRINGS(&arena, "ANTHROPIC_API_KEY")};
    for (int pass = 0; pass < 2; pass++) {
        recipe_scrub(&arena, runtime_of(RUNTIME_CLAUDE)->variable_fate, &recipe);
        ck_assert_str_eq(joined(recipe.flags), "--model opus");
        ck_assert_str_eq(joined(recipe.variables), "PATH=/bin");
        ck_assert_str_eq(joined(recipe.credentials), "ANTHROPIC_API_KEY ANTHROPIC_BASE_URL");
        ck_assert_str_eq(joined(recipe.unstored), "CLAUDE_GITHUB_PAT");
        ck_assert_int_eq(recipe.gap.kind, GAP_NONE);
    }
    recipe.flags = STRINGS(&arena, "--append-system-prompt", "use DB_PASSWORD=hunter2");
    recipe_scrub(&arena, runtime_of(RUNTIME_CLAUDE)->variable_fate, &recipe);
    ck_assert_uint_eq(recipe.flags.count, 0);
    ck_assert_int_ne(recipe.gap.kind, GAP_NONE);
}
END_TEST

START_TEST(the_permission_mode_is_the_last_recorded)
{
    static const char *const cases[][3] = {
        {"--dangerously-skip-permissions", "plan", "--permission-mode plan"},
        {"--permission-mode auto --verbose", "default", "--verbose --permission-mode default"},
        {"--permission-mode=bypassPermissions", "acceptEdits", "--permission-mode acceptEdits"},
        {"", "bypassPermissions", "--permission-mode bypassPermissions"},
        {"", "--something-new", "--permission-mode default"},
        {"--permission-mode plan", NULL, "--permission-mode plan"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct recipe recipe = recipe_of(cases[i][0]);
        struct transcript transcript = {.permission_mode = cases[i][1]};
        struct resumption resumption = {
            .session_id = "id", .recipe = &recipe, .transcript = &transcript, .prompt = "go"};
        ck_assert_str_eq(joined(claude_resume_arguments(&arena, &resumption)),
                         text_format(&arena, "--resume id %s -- go", cases[i][2]));
    }
}
END_TEST

START_TEST(a_job_stays_headless_and_a_command_brings_its_own_flags)
{
    struct recipe recipe = recipe_of("-p --model opus");
    struct resumption resumption = {.session_id = "id",
                                    .recipe = &recipe,
                                    .transcript = &(struct transcript){0},
                                    .job = true,
                                    .own_command = true};
    ck_assert_str_eq(joined(claude_resume_arguments(&arena, &resumption)), "--resume id --print");
}
END_TEST

START_TEST(the_default_root_is_named_only_if_the_session_named_it)
{
    struct recipe recipe = {.variables = STRINGS(&arena, "HOME=/home/dev")};
    ck_assert_pstr_eq(claude_root_variable(&arena, "/home/dev/.claude", &recipe), NULL);
    ck_assert_pstr_eq(claude_root_variable(&arena, "/work", &recipe), "CLAUDE_CONFIG_DIR=/work");
    LIST_ADD(&arena, &recipe.variables, "CLAUDE_CONFIG_DIR=.claude");
    ck_assert_pstr_eq(claude_root_variable(&arena, "/home/dev/.claude", &recipe),
                      "CLAUDE_CONFIG_DIR=/home/dev/.claude");
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("recipe", flags_carry_over_without_selectors_or_the_prompt,
                    what_cannot_be_repeated_is_named_and_its_value_is_not_kept,
                    the_owners_flags_take_values_as_they_are_written,
                    only_a_model_chosen_since_the_start_replaces_the_flag,
                    settings_carry_over_and_credentials_only_by_name,
                    an_unknown_setting_is_kept_by_name_unless_it_is_a_switch,
                    its_other_variables_are_kept_by_name_alone_and_a_logins_apart,
                    a_recipe_of_an_earlier_release_loses_its_secrets_and_nothing_else,
                    the_permission_mode_is_the_last_recorded,
                    a_job_stays_headless_and_a_command_brings_its_own_flags,
                    the_default_root_is_named_only_if_the_session_named_it);
}
