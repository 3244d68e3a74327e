/* The files in screens/ are `tmux capture-pane -e` of Claude Code 2.1.358. */
#include "base/file.h"
#include "runtime/claude/claude.h"
#include "runtime/screen.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <string.h>
#include <unistd.h>

#define RULE "────────\n"
#define MENU                                                                 \
    "  What do you want to do?\n  ❯ 1. Stop and wait for limit to reset\n" \
    "  enter to confirm · esc to cancel\n"

static const struct sample {
    const char *name;
    const char *typed;
    enum screen kind;
    bool stashed;
} samples[] = {
    {"empty", "", SCREEN_READY, false},
    {"hint", "", SCREEN_READY, false},
    {"hint-no-colour", "", SCREEN_READY, false},
    {"draft", "lineonelinetwo", SCREEN_DRAFT, false},
    {"draft-vim", "ab", SCREEN_DRAFT, false},
    {"slash-command", "/", SCREEN_DRAFT, false},
    {"stash", "", SCREEN_DRAFT, true},
    {"stash-narrow", "", SCREEN_DRAFT, true},
    {"two-drafts", "second", SCREEN_DRAFT, true},
    {"scrolled", "done,stop;ifnot,carryon.Andmorewordsandmorewords.[rouse:0123456789ab]",
     SCREEN_DRAFT, true},
    {"shell-mode", NULL, SCREEN_DRAFT, false},
    {"limit-menu", NULL, SCREEN_LIMIT_MENU, false},
    {"limit-menu-narrow", NULL, SCREEN_LIMIT_MENU, false},
    {"model-menu", NULL, SCREEN_DIALOG, false},
    {"permission", NULL, SCREEN_DIALOG, false},
    {"permission-named", NULL, SCREEN_DIALOG, false},
    {"history-search", NULL, SCREEN_DIALOG, false},
    {"session-list", NULL, SCREEN_DIALOG, false},
    {"subagent-list", NULL, SCREEN_UNKNOWN, false},
    {"subagent-view", NULL, SCREEN_UNKNOWN, false},
    {"transcript-view", NULL, SCREEN_UNKNOWN, false},
};

static const char *read_sample(struct arena *arena, const char *name)
{
    struct error err;
    const char *styled = file_read(
        arena, text_format(arena, "tests/unit/screens/claude-%s.ansi", name), 65536, NULL, &err);
    ck_assert_msg(styled, "%s", err.message);
    return styled;
}

static struct claude_screen parse(struct arena *arena, const char *styled)
{
    return claude_screen_parse(arena, &(struct pane_view){.styled = styled});
}

START_TEST(real_screens_are_told_apart)
{
    struct arena arena = {0};
    for (const struct sample *sample = samples; sample < samples + COUNT_OF(samples); sample++) {
        struct claude_screen screen = parse(&arena, read_sample(&arena, sample->name));
        ck_assert_msg(screen.kind == sample->kind && screen.stashed == sample->stashed,
                      "%s: kind %d, stashed %d", sample->name, screen.kind, screen.stashed);
        ck_assert_pstr_eq(screen.typed, sample->typed);
    }
    arena_free(&arena);
}
END_TEST

START_TEST(a_dialog_that_is_half_drawn_is_never_a_composer)
{
    struct arena arena = {0};
    for (const struct sample *sample = samples; sample < samples + COUNT_OF(samples); sample++) {
        const char *styled = read_sample(&arena, sample->name);
        for (size_t length = 0; sample->kind >= SCREEN_LIMIT_MENU && styled[length]; length++)
            ck_assert_pstr_eq(parse(&arena, text_slice(&arena, styled, length)).typed, NULL);
    }
    arena_free(&arena);
}
END_TEST

START_TEST(quoted_screens_do_not_count)
{
    struct arena arena = {0};
    ck_assert_int_eq(parse(&arena, RULE MENU).kind, SCREEN_LIMIT_MENU);
    ck_assert_int_eq(parse(&arena, "  " RULE MENU RULE "❯\n" RULE).kind, SCREEN_READY);
    ck_assert_int_eq(parse(&arena, RULE "❯ see:\n  " RULE MENU RULE).kind, SCREEN_DRAFT);
    ck_assert_int_eq(parse(&arena, RULE " Bash command\n" MENU " ❯ 1. Yes\n").kind, SCREEN_DIALOG);
    ck_assert_int_eq(parse(&arena, "  " RULE "  ❯\n  " RULE "$ \n").kind, SCREEN_DIALOG);
    ck_assert_int_eq(parse(&arena, "").kind, SCREEN_UNKNOWN);
    arena_free(&arena);
}
END_TEST

START_TEST(the_note_of_a_stash_may_be_below_the_composer)
{
    struct arena arena = {0};
    ck_assert(parse(&arena, RULE "❯\n" RULE "  manual mode on\n  a tip · draft stashed\n").stashed);
    arena_free(&arena);
}
END_TEST

START_TEST(only_dim_text_is_a_hint)
{
    static const char *const cases[][2] = {
        {"a\033[2mhint\033[22mb", "ab"},
        {"\033[7mH\033[0;2mint", ""},
        {"\033[7mD\033[0mraft", "Draft"},
        {"\033[38;5;2mgreen", "green"},
        {"\033[38;2;2;2;2mgrey\033[48;5;2;2mhint", "grey"},
        {"\033[58:5:2;2mhint\033[mplain", "plain"},
        {"\033]8;;http://a\033\\link\033]8;;\a", "link"},
        {"\033[2mone\ntwo\033[0m\nthree", "three"},
        {"cut\033[3", "cut"},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct screen_rows rows = screen_rows(&arena, &(struct pane_view){.styled = cases[i][0]});
        ck_assert_str_eq(screen_rows_typed(&arena, rows, 0, rows.count), cases[i][1]);
    }
    arena_free(&arena);
}
END_TEST

START_TEST(holds_a_line_only_if_it_is_all_that_the_composer_has)
{
    static const struct {
        const char *styled;
        enum live_status status;
        bool holds;
    } cases[] = {
        {RULE "❯ carry\n  on\n" RULE, LIVE_IDLE, true},
        {RULE "❯ carry on\n" RULE "  draft stashed\n", LIVE_IDLE, true},
        {RULE "❯ carry on\n" RULE, LIVE_ASKING, false},
        {RULE "❯ carry on\n" RULE, LIVE_DIALOG, false},
        {RULE "❯ mine carry on\n" RULE, LIVE_IDLE, false},
        {RULE "❯ on\n" RULE, LIVE_IDLE, false},
        {RULE "! carry on\n" RULE, LIVE_IDLE, false},
        {"── ↑ 2 more ──\n  carry on\n" RULE, LIVE_IDLE, false},
        {RULE "❯ carry on\n── ↓ 2 more ──\n", LIVE_IDLE, false},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct target target = {.live = &(struct live){.status = cases[i].status},
                                .view = &(struct pane_view){.styled = cases[i].styled}};
        ck_assert_msg(runtime_of(RUNTIME_CLAUDE)->screen.holds_line(&arena, &target, "carry on") ==
                          cases[i].holds,
                      "%s", cases[i].styled);
    }
    arena_free(&arena);
}
END_TEST

static struct route_choice route(const char *sample, const char *bindings, enum input input,
                                 bool has_inbox)
{
    struct arena *arena = scratch_arena();
    const char *file = scratch_write(
        "keybindings.json",
        scratch_json("{'bindings': [{'context': 'Chat', 'bindings': {%s}}]}", bindings));
    const struct live live = {.process.pid = getpid(), .inbox = has_inbox ? file : NULL};
    const struct target target = {.root = scratch_path(""),
                                  .live = &live,
                                  .transcript = &(struct transcript){.refusal.key = "k"},
                                  .view =
                                      &(struct pane_view){.styled = read_sample(arena, sample)}};
    struct route_choice choice;
    struct error err;
    ck_assert(claude_choose_route(arena, &target, input, &choice, &err));
    return choice;
}

START_TEST(without_a_key_the_socket_carries_a_prompt_and_nothing_else)
{
    const char *no_stash = "'ctrl+s': null", *no_submit = "'enter': null, 'ctrl+x enter': null";
    ck_assert_int_eq(route("limit-menu", no_stash, INPUT_PROMPT, true).route, ROUTE_SOCKET);
    ck_assert_int_eq(route("limit-menu", no_stash, INPUT_PROMPT, false).blocker, BLOCKER_NONE);
    ck_assert_int_eq(route("draft", no_stash, INPUT_INTERRUPT, true).route, ROUTE_PASTE);
    ck_assert_int_eq(route("empty", no_submit, INPUT_COMPACT, true).blocker, BLOCKER_UNREACHABLE);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("claude_screen", real_screens_are_told_apart,
                    a_dialog_that_is_half_drawn_is_never_a_composer, quoted_screens_do_not_count,
                    the_note_of_a_stash_may_be_below_the_composer, only_dim_text_is_a_hint,
                    holds_a_line_only_if_it_is_all_that_the_composer_has,
                    without_a_key_the_socket_carries_a_prompt_and_nothing_else);
}
