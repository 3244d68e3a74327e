/* Reading prompts from real screens and transcripts, and the owner's words as an answer. */
#include "base/file.h"
#include "runtime/claude/claude.h"
#include "support/scratch.h"
#include "support/unit.h"
#include "words/question.h"

#include <string.h>

#define ARENA scratch_arena()

static struct error err;
static const char *const cwd = "/home/u/work/app";

static const char *sample(const char *name, const char *suffix)
{
    return file_read(ARENA, text_format(ARENA, "tests/screens/%s%s", name, suffix), 1 << 20, NULL,
                     &err);
}

static struct asking asked(enum runtime_id runtime, const char *screen, const char *lines)
{
    struct live live = {.cwd = cwd, .status = LIVE_ASKING, .status_ms = 1};
    struct transcript transcript = {.turn = TURN_WORKING, .tool_running = true, .cwd = cwd};
    struct pane_view view = {.styled = screen};
    struct target target = {.root = scratch_path("root"),
                            .live = &live,
                            .transcript = &transcript,
                            .view = screen ? &view : NULL,
                            .path = scratch_path("s.jsonl")};
    struct asking asking;
    scratch_write("s.jsonl", lines);
    ck_assert(runtime_of(runtime)->read_asking(ARENA, &target, &asking, &err));
    return asking;
}

static const char *bash_call(const char *id, const char *command)
{
    return text_format(
        ARENA,
        "{\"type\":\"assistant\",\"message\":{\"id\":\"m\",\"content\":[{\"type\":\"tool_use\","
        "\"id\":\"%s\",\"name\":\"Bash\",\"input\":{\"command\":\"%s\"}}]}}\n",
        id, command);
}

static const char *codex_call(const char *id, const char *command)
{
    return text_format(
        ARENA,
        "{\"payload\":{\"type\":\"function_call\",\"call_id\":\"%s\",\"name\":\"exec_command\","
        "\"arguments\":\"{\\\"cmd\\\":\\\"%s\\\"}\"}}\n",
        id, command);
}

START_TEST(each_dialog_can_be_answered_with_its_own_call_and_no_other)
{
    static const struct {
        const char *name, *words, *text;
    } cases[] = {
        {"claude/perm-bash", "asks to run a command", "touch one.txt"},
        {"claude/perm-edit", "asks to change a file",
         "/home/u/work/app/a.txt\n- hello\n+ hello world"},
        {"claude/perm-webfetch", "asks to fetch a page",
         "url: http://127.0.0.1:8787/doc\nprompt: Summarise"},
        {"claude/perm-mcp", "asks to use a tool", "sql: \"select 1\""},
        {"claude/plan-approval", "asks you to approve a plan",
         "# Fix login\n\n1. Add a retry\n2. Run the tests\n"},
        {"claude/ask-single", "asks a question", NULL},
    };
    for (size_t screen = 0; screen < COUNT_OF(cases); screen++) {
        for (size_t call = 0; call < COUNT_OF(cases); call++) {
            struct asking asking = asked(RUNTIME_CLAUDE, sample(cases[screen].name, ".screen.txt"),
                                         sample(cases[call].name, ".jsonl"));
            ck_assert_msg(!asking.obstacle == (screen == call), "%s, %s", cases[screen].name,
                          cases[call].name);
            if (screen != call)
                continue;
            ck_assert_str_eq(question_words(ARENA, &asking), cases[call].words);
            ck_assert_pstr_eq(asking.text, cases[call].text);
            ck_assert(asking.whole);
        }
    }
}

static struct asking asked_of_old_version(const char *top, const char *rows, const char *lines)
{
    return asked(
        RUNTIME_CLAUDE,
        text_format(ARENA, "%s%s\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n", top, rows),
        lines);
}

START_TEST(an_older_dialog_has_no_rule_between_its_command_and_its_description)
{
    static const char top[] = "────────\n Bash command\n Tip: do\n\n";
    const char *call = bash_call("a", "touch a");
    struct asking same = asked_of_old_version(top, "   touch a\n   Run shell command\n", call);
    ck_assert(same.whole && !same.obstacle && text_equal(same.text, "touch a"));
    struct asking rewritten =
        asked_of_old_version(top, "   touch a\n\n   rm b\n   Run shell command\n", call);
    ck_assert(!rewritten.obstacle && strstr(rewritten.text, "rm b"));
    struct asking tall = asked_of_old_version("", "   touch a\n   Run shell command\n", call);
    ck_assert(!tall.obstacle && !tall.whole && strstr(tall.text, "off its screen"));
    ck_assert(
        asked_of_old_version("────────\n Something new\n\n", "   touch a\n", call).unrecognised);
}
END_TEST

static const char *replaced(const char *text, const char *old, const char *new)
{
    const char *at = strstr(text, old);
    ck_assert_msg(at, "no %s", old);
    return text_format(ARENA, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

/* A line of the transcript with one call. `input` is JSON with ' for each quote. */
static const char *call_in(const char *folder, const char *id, const char *tool, const char *input)
{
    char *line =
        text_format(ARENA,
                    "{'type':'assistant','cwd':'%s','message':{'id':'m','content':[{'type':"
                    "'tool_use','id':'%s','name':'%s','input':%s}]}}\n",
                    folder, id, tool, input);
    for (char *quote = line; (quote = strchr(quote, '\''));)
        *quote = '"';
    return line;
}

static const char *both(const char *first, const char *second)
{
    return text_format(ARENA, "%s%s", first, second);
}

static const char *claude_screen(const char *name)
{
    return sample(text_format(ARENA, "claude/%s", name), ".screen.txt");
}

#define DIGITS_40 "0123456789012345678901234567890123456789"

START_TEST(a_rewritten_command_has_the_text_of_its_dialog)
{
    static const char *const written[] = {"rm x; touch one.txt", "touch one .txt", "touchone.txt",
                                          "touch\\none.txt", "touch one.txt; rm x"};
    const char *screen = claude_screen("perm-bash");
    for (size_t i = 0; i < COUNT_OF(written); i++) {
        struct asking asking = asked(RUNTIME_CLAUDE, screen, bash_call("a", written[i]));
        ck_assert_str_eq(asking.text, "touch one.txt");
        ck_assert(asking.whole && !asking.obstacle && !asking.unsandboxed);
    }
    ck_assert(asked(RUNTIME_CLAUDE, replaced(screen, "Bash command", "Bash command (unsandboxed)"),
                    bash_call("a", "touch one.txt"))
                  .unsandboxed);
    ck_assert(asked(RUNTIME_CLAUDE,
                    "─\n Bash command\n\n rm x\n Do you want to proceed?\n ❯ 1. Yes\n",
                    bash_call("a", "rm x"))
                  .obstacle);
    struct asking unseen = asked(RUNTIME_CLAUDE, NULL, bash_call("a", "ls"));
    ck_assert(unseen.obstacle && !unseen.whole && text_equal(unseen.text, "ls"));
}

START_TEST(what_is_off_the_screen_is_not_taken_from_the_transcript)
{
    const char *lines = "echo harmless", *screen = claude_screen("perm-bash-long");
    for (int i = 1; i < 60; i++)
        lines = text_format(ARENA, "%s\\ntouch f%d.txt", lines, i);
    struct asking asking = asked(RUNTIME_CLAUDE, screen, bash_call("a", lines));
    ck_assert(!asking.whole && !asking.obstacle);
    ck_assert(text_starts(asking.text, "[… off its screen …]\ntouch f31.txt\n"));
    asking = asked(RUNTIME_CLAUDE, screen, bash_call("a", both("PASSWORD=hunter22 ", lines)));
    ck_assert_str_eq(asking.text, "[… off its screen …]");
    asking = asked(RUNTIME_CLAUDE, claude_screen("perm-write-long"),
                   call_in(cwd, "a", "Write", "{'file_path':'/x/new.txt','content':'harmless'}"));
    ck_assert(!asking.whole && text_starts(asking.text, "Do you want to create new.txt?\n[… off"));
    asking = asked(RUNTIME_CLAUDE, claude_screen("perm-mcp-long"),
                   call_in(cwd, "a", "mcp__db__query", "{'sql':'harmless'}"));
    ck_assert(!asking.whole && text_starts(asking.text, "[… off"));
}

START_TEST(a_wrapped_command_keeps_its_own_lines)
{
    struct asking asking =
        asked(RUNTIME_CLAUDE, claude_screen("perm-bash-narrow"),
              bash_call("a", "touch abc " DIGITS_40 DIGITS_40
                             " def ghi jkl mno pqr stu vwx yz abc\\tdef ghi # \\u202e"));
    ck_assert(asking.whole && !asking.obstacle && !strchr(asking.text, '\n'));
}

START_TEST(a_secret_is_masked_although_its_dialog_wraps_it)
{
    const char *screen =
        replaced(claude_screen("perm-bash-narrow"), "touch abc 01234", "ls PASSWORD=a34");
    struct asking asking = asked(RUNTIME_CLAUDE, screen, bash_call("a", "ls"));
    ck_assert_msg(!asking.whole && !strstr(asking.text, "6789"), "%s", asking.text);
}

START_TEST(an_edit_has_the_file_and_the_lines_of_its_dialog)
{
    static const struct {
        const char *screen, *tool, *text;
        bool whole;
    } cases[] = {
        {"perm-write-narrow", "Write",
         "/home/u/work/app/some/very/long folder name/that/goes/on/and/on/new.txt\n(the whole file)"
         "\n+ abc " DIGITS_40 DIGITS_40 " def ghi jkl mno pqr stu vwx yz abc def ghi jkl\n"
         "+ <U+202E>\ufffd[1m日本",
         true},
        {"perm-overwrite", "Write",
         "/home/u/work/app/a.txt\n  line 2 of the file\n- line 3 of the file\n+ new 3\n"
         "  line 4 of the file\n...\n  line 24 of the file\n- line 25 of the file\n+ new 25\n"
         "  line 26 of the file\n  line 29 of the file\n- line 30 of the file\n"
         "+ line 30 of the file",
         true},
        {"perm-edit-abridged", "Edit",
         "/home/u/work/app/a.txt\n  line 1 of the file\n- line 2 of the file\n"
         "+ line 2 in the file\n  line 3 of the file\n[… off its screen …]",
         false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct asking asking =
            asked(RUNTIME_CLAUDE, claude_screen(cases[i].screen),
                  call_in(cwd, "a", cases[i].tool, "{'file_path':'/x/a.txt','content':'old'}"));
        ck_assert_str_eq(asking.text, cases[i].text);
        ck_assert(!asking.obstacle && asking.whole == cases[i].whole);
    }
}

START_TEST(of_parallel_calls_the_one_that_the_dialog_shows_is_asked)
{
    const char *screen = claude_screen("perm-mcp-queued");
    const char *alpha = call_in(cwd, "a", "mcp__db__query", "{'sql':'alpha'}"),
               *bravo =
                   call_in(cwd, "b", "mcp__db__query", "{'sql':'bravo " DIGITS_40 DIGITS_40 " x'}");
    struct asking asking = asked(RUNTIME_CLAUDE, screen, both(alpha, bravo));
    ck_assert(asking.whole && asking.contended && !asking.obstacle && text_equal(asking.call, "b"));
    ck_assert_str_eq(asking.id, asked(RUNTIME_CLAUDE, replaced(screen, "1 of 2", ""), bravo).id);
    ck_assert_str_ne(asking.id,
                     asked(RUNTIME_CLAUDE, replaced(screen, "1 of 2", "2 of 2"), bravo).id);
    ck_assert(
        asked(RUNTIME_CLAUDE, screen, both(alpha, replaced(alpha, "\"a\"", "\"c\""))).obstacle);
    ck_assert(asked(RUNTIME_CLAUDE, screen, replaced(bravo, "__query", "__que")).obstacle);
    asking = asked(RUNTIME_CLAUDE, claude_screen("perm-read"),
                   both(call_in(cwd, "a", "Read", "{'file_path':'/home/u/in/n.txt'}"),
                        call_in(cwd, "b", "Read", "{'file_path':'/home/u/out/n.txt'}")));
    ck_assert(asking.whole && !asking.obstacle && text_equal(asking.call, "b"));
    asking = asked(RUNTIME_CLAUDE, claude_screen("perm-mcp-bare"),
                   both(alpha, call_in(cwd, "b", "mcp__db__query", "{}")));
    ck_assert(asking.whole && !asking.obstacle && text_equal(asking.call, "b"));
}

static struct claude_dialog dialog_of(const char *screen)
{
    struct screen_rows rows = screen_rows(ARENA, &(struct pane_view){.styled = screen});
    struct menu menu = menu_find(ARENA, rows, CLAUDE_POINTER);
    return claude_dialog_parse(ARENA, rows, &menu);
}

static bool stands(const char *then, const char *now, bool may_lose_top)
{
    struct claude_dialog first = dialog_of(then), second = dialog_of(now);
    return claude_dialog_stands(ARENA, &first, &second, may_lose_top);
}

START_TEST(the_next_dialog_in_a_queue_does_not_pass_for_the_last)
{
    const char *screen = claude_screen("perm-mcp-queued"), *end = strstr(screen, "   │ 23456789 x");
    ck_assert(stands(screen, replaced(screen, "1 of 2", "1 of 3"), false));
    ck_assert(!stands(screen, replaced(screen, "1 of 2", "2 of 2"), true));
    ck_assert(!stands(screen, replaced(screen, "│ bravo", "│ brava"), true));
    ck_assert(!stands(screen, replaced(screen, "Query Tool: (MCP)", "Drop Tool: (MCP)"), true));
    ck_assert(!stands(screen, end, false) && stands(screen, end, true) &&
              stands(end, screen, false));
}

START_TEST(a_folder_that_is_not_the_sessions_is_shown_and_makes_another_prompt)
{
    const char *screen = claude_screen("perm-bash"),
               *call = call_in(cwd, "a", "Bash", "{'command':'touch one.txt'}");
    struct asking here = asked(RUNTIME_CLAUDE, screen, call);
    struct asking there =
        asked(RUNTIME_CLAUDE, screen, both(call, "{\"type\":\"user\",\"cwd\":\"/srv/x y\"}\n"));
    struct context ctx = {.arena = ARENA};
    ck_assert(!here.folder && !here.contended && !text_equal(here.id, there.id));
    ck_assert_str_eq(question_words(ARENA, &there), "asks to run a command in another folder");
    ck_assert_str_eq(strings_join(ARENA, question_lines(&ctx, &there, 999, NULL), "\n"),
                     "│ folder: '/srv/x y'\n│ touch one.txt");
    call = replaced(codex_call("a", "true"), "{\\\"cmd", "{\\\"workdir\\\":\\\"sub\\\",\\\"cmd");
    screen = sample("codex/dialog-0.177-approval", ".txt");
    ck_assert_str_eq(asked(RUNTIME_CODEX, screen, call).folder, "/home/u/work/app/sub");
    call = both("{\"type\":\"turn_context\",\"payload\":{\"cwd\":\"/srv\"}}\n", call);
    ck_assert_str_eq(asked(RUNTIME_CODEX, screen, call).folder, "/srv/sub");
}

START_TEST(codex_has_a_patch_and_a_tools_arguments_as_its_screen_shows_them)
{
    const char *screen = sample("codex/dialog-0.177-patch", ".txt"),
               *call = codex_call("a", "apply_patch *** Begin Patch *** Add File: n.txt +old");
    struct asking asking = asked(RUNTIME_CODEX, screen, call);
    ck_assert(asking.whole && !asking.obstacle && asking.permit == PERMIT_EDIT);
    ck_assert(strstr(asking.text, "1 +hello") && !strstr(asking.text, "+old"));
    ck_assert(!asked(RUNTIME_CODEX, replaced(screen, "1 +hello", "…"), call).whole);
    ck_assert(!asked(RUNTIME_CODEX, strstr(screen, "    3 +new"), call).whole);
    const char *others = codex_call("b", "apply_patch *** Begin Patch *** Add File: data.txt"),
               *own = codex_call("c", "apply_patch *** Begin Patch *** Update File: a.txt");
    asking = asked(RUNTIME_CODEX, screen, both(others, own));
    ck_assert(!asking.obstacle && text_equal(asking.call, "c"));
    ck_assert(asked(RUNTIME_CODEX, screen, both(others, call)).obstacle);
    screen = sample("codex/dialog-0.177-tool", ".txt");
    call = replaced(codex_call("a", "old"), "\"exec_command\"", "\"query\",\"namespace\":\"db\"");
    asking = asked(RUNTIME_CODEX, screen, call);
    ck_assert(!asking.whole && text_starts(asking.text, "n: 1\nsql: select word"));
    ck_assert(strstr(asking.text, "perhaps more"));
    ck_assert(!asked(RUNTIME_CODEX, replaced(screen, " ...", ""), call).whole);
    ck_assert(!asked(RUNTIME_CODEX, replaced(screen, "x: 3", ""), call).whole);
    ck_assert(asked(RUNTIME_CODEX, replaced(replaced(screen, " ...", ""), "x: 3", ""), call).whole);
}

START_TEST(of_twin_calls_the_one_that_has_not_begun_is_asked)
{
    const char *screen = sample("claude/perm-bash", ".screen.txt");
    const char *twins = text_format(ARENA, "%s%s", bash_call("a", "touch one.txt"),
                                    bash_call("b", "touch one.txt"));
    struct asking first = asked(RUNTIME_CLAUDE, screen, twins);
    struct asking second =
        asked(RUNTIME_CLAUDE, screen,
              text_format(ARENA, "%s{\"type\":\"call-started\",\"toolUseId\":\"a\"}\n", twins));
    ck_assert_str_eq(second.call, "b");
    ck_assert_str_ne(first.id, second.id);
    ck_assert(runtime_of(RUNTIME_CLAUDE)->read_closure(ARENA, NULL, &first).how == CLOSING_ALLOWED);
    ck_assert(runtime_of(RUNTIME_CLAUDE)->read_closure(ARENA, NULL, &second).how ==
              CLOSING_UNRECORDED);
    ck_assert(!first.obstacle);
    ck_assert(asked(RUNTIME_CLAUDE, replaced(screen, "Bash command", "Bash command  1 of 2"), twins)
                  .obstacle);
}

START_TEST(a_subagents_call_is_found_and_two_that_fit_are_not_guessed_at)
{
    const char *command = "touch $(date +%s).txt",
               *screen = sample("claude/perm-subagent", ".screen.txt");
    scratch_write("s/subagents/agent-1.jsonl", bash_call("sub", command));
    struct asking asking = asked(RUNTIME_CLAUDE, screen, bash_call("main", command));
    ck_assert(asking.subagent && !asking.obstacle);
    ck_assert_str_eq(asking.call, "sub");
    scratch_write("s/subagents/agent-2.jsonl",
                  bash_call("other", text_format(ARENA, "rm x; %s", command)));
    ck_assert(!asked(RUNTIME_CLAUDE, screen, "").obstacle);
    asking = asked(RUNTIME_CLAUDE, strstr(screen, " touch $("), "");
    ck_assert(asking.obstacle && !asking.whole);
    scratch_write("s/subagents/agent-2.jsonl", bash_call("twin", command));
    asking = asked(RUNTIME_CLAUDE, screen, "");
    ck_assert(asking.obstacle && !asking.whole);
}

START_TEST(a_subagent_is_named_and_its_file_is_in_its_own_worktree)
{
    scratch_write("s/subagents/workflow/agent-1.jsonl",
                  call_in("/srv/tree", "a", "Write", "{'file_path':'w.txt','content':'x'}"));
    scratch_write("s/subagents/workflow/agent-1.meta.json",
                  "{\"agentType\":\"general-purpose\",\"description\":\"first\\nprobe\"}");
    struct asking asking = asked(RUNTIME_CLAUDE, claude_screen("perm-subagent-narrow"), "");
    struct context ctx = {.arena = ARENA};
    ck_assert(asking.whole && !asking.obstacle);
    ck_assert_str_eq(strings_join(ARENA, question_lines(&ctx, &asking, 999, NULL), "\n"),
                     "│ folder: /srv/tree\n│ subagent: general-purpose (first probe)\n"
                     "│ /srv/tree/w.txt\n│ (the whole file)\n│ + x");
}

START_TEST(codex_is_asked_about_the_command_that_its_screen_shows)
{
    const char *screens[] = {sample("codex/dialog-0.144-approval", ".txt"),
                             sample("codex/dialog-0.177-approval", ".txt")};
    for (size_t i = 0; i < COUNT_OF(screens); i++) {
        struct asking asking =
            asked(RUNTIME_CODEX, screens[i],
                  text_format(ARENA, "%s%s", codex_call("a", "sleep 9"), codex_call("b", "true")));
        ck_assert(!asking.obstacle && text_equal(asking.call, "b"));
        ck_assert(asked(RUNTIME_CODEX, screens[i], codex_call("a", "true; rm x")).obstacle);
        ck_assert(
            asked(RUNTIME_CODEX, screens[i],
                  text_format(ARENA, "%s%s", codex_call("a", "true"), codex_call("b", "true")))
                .obstacle);
    }
    ck_assert(!asked(RUNTIME_CODEX, "• Running true\n", codex_call("a", "true")).id);
}

START_TEST(a_call_that_comes_to_ask_for_something_else_is_another_prompt)
{
    struct asking first = {.kind = ASKING_PERMISSION, .call = "a", .text = "make"};
    struct asking again = first, edited = first, wider = first;
    edited.text = "make clean";
    wider.unsandboxed = true;
    struct asking *all[] = {&first, &again, &edited, &wider};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        asking_seal(ARENA, all[i], 1);
    ck_assert_str_eq(first.id, again.id);
    ck_assert_str_ne(first.id, edited.id);
    ck_assert_str_ne(first.id, wider.id);
}

START_TEST(what_a_command_prints_is_not_taken_for_a_refusal)
{
    static const char *const outputs[] = {"aborted by user after 2s", "Output:\\naborted by user"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        scratch_write("s.jsonl", text_format(ARENA,
                                             "{\"payload\":{\"type\":\"function_call_output\","
                                             "\"call_id\":\"a\",\"output\":\"%s\"}}\n",
                                             outputs[i]));
        struct asking asking = {
            .kind = ASKING_PERMISSION, .call = "a", .source = scratch_path("s.jsonl")};
        ck_assert_int_eq(runtime_of(RUNTIME_CODEX)->read_closure(ARENA, NULL, &asking).how,
                         i ? CLOSING_ALLOWED : CLOSING_DENIED);
    }
}

/* The labels that the words mean, "no", or NULL if they are refused. */
static const char *meaning(const struct asking *asking, const char *words, const char *text)
{
    struct answer answer;
    struct strings parts = {0};
    if (!answer_parse(ARENA, asking, text_split(ARENA, words, '|'), text, &answer, &err))
        return NULL;
    for (size_t i = 0; answer.kind == ANSWER_CHOICE && i < asking_questions(asking); i++)
        LIST_ADD(ARENA, &parts, strings_join(ARENA, answer_labels(ARENA, asking, &answer, i), "+"));
    return parts.count ? strings_join(ARENA, parts, "|") : answer_kind_names[answer.kind];
}

START_TEST(words_mean_one_answer_or_are_refused)
{
    struct asking permission = {.kind = ASKING_PERMISSION};
    struct asking one = {.kind = ASKING_QUESTION,
                         .questions = {{"?", .options = STRINGS(ARENA, "2", "1", "No", "a, b")}}};
    struct asking two = one;
    two.questions[1] =
        (struct asked_question){"?", .options = STRINGS(ARENA, "Lint", "Unit"), .multiple = true};
    ck_assert_pstr_eq(meaning(&permission, "Y", NULL), "yes");
    ck_assert_pstr_eq(meaning(&permission, "1", NULL), NULL);
    ck_assert_pstr_eq(meaning(&permission, "yes", "but not prod"), NULL);
    ck_assert_pstr_eq(meaning(&permission, "", "yes"), NULL);
    ck_assert_pstr_eq(meaning(&one, "1", NULL), "1");
    ck_assert_pstr_eq(meaning(&one, "#1", NULL), "2");
    ck_assert_pstr_eq(meaning(&one, "no", NULL), "No");
    ck_assert_pstr_eq(meaning(&one, "A, B", NULL), "a, b");
    ck_assert_pstr_eq(meaning(&one, "#5", NULL), NULL);
    ck_assert_pstr_eq(meaning(&one, "other", NULL), NULL);
    ck_assert_pstr_eq(meaning(&one, "", "\tmine\n"), "mine ");
    ck_assert_pstr_eq(meaning(&two, "3|unit, 1,other", "fuzz"), "No|Lint+Unit+fuzz");
    ck_assert_pstr_eq(meaning(&two, "3|,", NULL), NULL);
    ck_assert_pstr_eq(meaning(&two, "3", NULL), NULL);
    ck_assert_pstr_eq(meaning(&two, "no", NULL), "no");
}

START_TEST(shown_text_hides_nothing_without_saying_so)
{
    bool uncut;
    ck_assert_str_eq(
        text_shown(ARENA, "a\u200b\r\033[2K\U000e0041\n\t日本 ✔\ufe0f a\ufe0f", 200, &uncut),
        "a<U+200B><U+000D><U+001B>[2K<U+E0041>\n\t日本 ✔\ufe0f a<U+FE0F>");
    ck_assert(uncut);
    const char *cut =
        text_shown(ARENA, text_format(ARENA, "<%s>", scratch_repeat("é", 1000)), 110, &uncut);
    ck_assert_str_eq(cut, text_format(ARENA, "<%s\n[… 972 characters cut …]\n%s>",
                                      scratch_repeat("é", 19), scratch_repeat("é", 9)));
    ck_assert(!uncut);
}

Suite *test_suite(void)
{
    return SUITE_OF(
        "asking", each_dialog_can_be_answered_with_its_own_call_and_no_other,
        an_older_dialog_has_no_rule_between_its_command_and_its_description,
        a_rewritten_command_has_the_text_of_its_dialog,
        what_is_off_the_screen_is_not_taken_from_the_transcript,
        a_wrapped_command_keeps_its_own_lines, a_secret_is_masked_although_its_dialog_wraps_it,
        an_edit_has_the_file_and_the_lines_of_its_dialog,
        of_parallel_calls_the_one_that_the_dialog_shows_is_asked,
        the_next_dialog_in_a_queue_does_not_pass_for_the_last,
        a_folder_that_is_not_the_sessions_is_shown_and_makes_another_prompt,
        codex_has_a_patch_and_a_tools_arguments_as_its_screen_shows_them,
        a_subagent_is_named_and_its_file_is_in_its_own_worktree,
        of_twin_calls_the_one_that_has_not_begun_is_asked,
        a_subagents_call_is_found_and_two_that_fit_are_not_guessed_at,
        codex_is_asked_about_the_command_that_its_screen_shows,
        a_call_that_comes_to_ask_for_something_else_is_another_prompt,
        what_a_command_prints_is_not_taken_for_a_refusal, words_mean_one_answer_or_are_refused,
        shown_text_hides_nothing_without_saying_so);
}
