/* Which client a process is: its version, and what it is used for. */
#include "base/file.h"
#include "runtime/version.h"
#include "session/session.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <string.h>

#define ARENA scratch_arena()

static const char *source_file(const char *path)
{
    struct error err;
    const char *text = file_read(ARENA, path, 1024 * 1024, NULL, &err);
    ck_assert_msg(text, "%s", err.message);
    return text;
}

START_TEST(the_table_has_the_versions_that_are_installed_and_that_the_manual_names)
{
    const char *manual = source_file("docs/operations.md");
    struct strings script = text_split(ARENA, source_file("tests/live/install-clients"), '\n');
    struct strings installed = {0};
    size_t pinned_count = 0;
    LIST_EACH (line, script) {
        if (text_starts(*line, "client ") && !strstr(*line, "bot-api"))
            LIST_ADD(ARENA, &installed, version_in(ARENA, *line));
    }
    for (const struct tested_versions *line = tested_versions; line->oldest; line++) {
        struct strings pinned = text_split(ARENA, line->pinned, ' ');
        const char *row = text_format(ARENA, "| %s | %s | %s |", strings_join(ARENA, pinned, ", "),
                                      line->oldest, line->newest);
        ck_assert_msg(strstr(manual, row), "the manual lacks %s", row);
        LIST_EACH (version, pinned)
            ck_assert_msg(strings_contain(installed, *version), "%s is not installed", *version);
        pinned_count += pinned.count;
    }
    ck_assert_uint_eq(pinned_count, installed.count);
}
END_TEST

START_TEST(a_version_is_compared_by_number_within_its_own_line)
{
    ck_assert_int_eq(version_fit(RUNTIME_CLAUDE, NULL), VERSION_UNKNOWN);
    ck_assert_int_eq(version_fit(RUNTIME_CLAUDE, "2.1.99"), VERSION_OLDER);
    ck_assert_int_eq(version_fit(RUNTIME_CLAUDE, "1.9.999"), VERSION_OLDER);
    ck_assert_int_eq(version_fit(RUNTIME_CLAUDE, "2.1.1000"), VERSION_NEWER);
    ck_assert_int_eq(version_fit(RUNTIME_CODEX, "0.144.1"), VERSION_PINNED);
    ck_assert_int_eq(version_fit(RUNTIME_CODEX, "0.150.0"), VERSION_BETWEEN);
    ck_assert_int_eq(version_fit(RUNTIME_OPENCODE, "1.99.0"), VERSION_NEWER);
    ck_assert_int_eq(version_fit(RUNTIME_OPENCODE, "2.0.0"), VERSION_OLDER);
}
END_TEST

START_TEST(only_a_number_is_taken_for_a_version)
{
    ck_assert_str_eq(version_in(ARENA, "2.1.358 (Claude Code)"), "2.1.358");
    ck_assert_str_eq(version_in(ARENA, "codex2 0.178.0-alpha.3"), "0.178.0");
    ck_assert_str_eq(version_in(ARENA, "v1.2."), "1.2");
    ck_assert_ptr_null(version_in(ARENA, "local 7..."));
    ck_assert_ptr_null(version_in(ARENA, scratch_repeat("1.", 40)));
    ck_assert_ptr_null(version_in(ARENA, NULL));
}
END_TEST

START_TEST(the_version_that_began_a_conversation_counts_only_for_that_process)
{
    struct session session = {.transcript = {.version = "0.100.0", .version_ms = 60000},
                              .recipe.started_ms = 50000};
    ck_assert_str_eq(session_version(&session), "0.100.0");
    session.recipe.started_ms = 70000;
    ck_assert_ptr_null(session_version(&session));
    session.live.version = "0.200.0";
    ck_assert_str_eq(session_version(&session), "0.200.0");
}
END_TEST

START_TEST(a_subcommand_is_no_session_even_if_it_is_new)
{
    static const struct {
        enum runtime_id runtime;
        const char *words;
        enum client_use use;
    } cases[] = {
        {RUNTIME_CLAUDE, "claude", USE_RECORDED_WINDOW},
        {RUNTIME_CLAUDE, "claude --model opus", USE_RECORDED_WINDOW},
        {RUNTIME_CLAUDE, "claude -- work", USE_RECORDED_WINDOW},
        {RUNTIME_CLAUDE, "claude --resume", USE_WINDOW},
        {RUNTIME_CLAUDE, "claude -p --input-format stream-json", USE_WINDOW},
        {RUNTIME_CLAUDE, "claude -p work", USE_JOB},
        {RUNTIME_CLAUDE, "claude -p --no-session-persistence", USE_OTHER},
        {RUNTIME_CLAUDE, "claude mcp serve", USE_OTHER},
        {RUNTIME_CLAUDE, "claude --debug mcp serve", USE_OTHER},
        {RUNTIME_CLAUDE, "claude auth login", USE_OTHER},
        {RUNTIME_CLAUDE, "claude /login", USE_OTHER},
        {RUNTIME_CLAUDE, "claude --new-flag new-command", USE_OTHER},
        {RUNTIME_CODEX, "codex -m gpt", USE_WINDOW},
        {RUNTIME_CODEX, "codex resume --last", USE_WINDOW},
        {RUNTIME_CODEX, "codex exec work", USE_JOB},
        {RUNTIME_CODEX, "codex exec --ephemeral work", USE_OTHER},
        {RUNTIME_CODEX, "codex -c a=b login", USE_OTHER},
        {RUNTIME_CODEX, "codex app-server", USE_OTHER},
        {RUNTIME_OPENCODE, "opencode shop", USE_WINDOW},
        {RUNTIME_OPENCODE, "opencode run work", USE_JOB},
        {RUNTIME_OPENCODE, "opencode auth login", USE_OTHER},
        {RUNTIME_OPENCODE, "opencode serve", USE_OTHER},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct strings argv = text_split(ARENA, cases[i].words, ' ');
        ck_assert_msg(runtime_of(cases[i].runtime)->use_of(ARENA, argv) == cases[i].use, "%s",
                      cases[i].words);
    }
}
END_TEST

START_TEST(a_history_gives_prompts_and_passes_over_the_rest)
{
    struct history_keys keys = {"text", "id", "ts", 1000};
    const char *path = scratch_write(
        "history",
        scratch_json("torn'}\n{'text':'/model','ts':1}\n{'text':'a','ts':99999999999999999}\n"
                     "{'text':'b','id':'s','ts':3}\n{'text':'!ls','ts':4}\n"));
    struct history history = history_read(ARENA, path, keys);
    ck_assert_uint_eq(history.count, 1);
    ck_assert(history.items[0].at_ms == 3000 && text_equal(history.items[0].session_id, "s"));
    ck_assert_uint_eq(history_read(ARENA, path, (struct history_keys){.text = "text"}).count, 0);
    ck_assert_uint_eq(history_read(ARENA, scratch_path(""), keys).count, 0);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "version", the_table_has_the_versions_that_are_installed_and_that_the_manual_names,
        a_version_is_compared_by_number_within_its_own_line, only_a_number_is_taken_for_a_version,
        the_version_that_began_a_conversation_counts_only_for_that_process,
        a_subcommand_is_no_session_even_if_it_is_new,
        a_history_gives_prompts_and_passes_over_the_rest);
}
