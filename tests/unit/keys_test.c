/* Which keys rouse may press, by each client's settings. */
#include "base/file.h"
#include "runtime/claude/claude.h"
#include "runtime/codex/codex.h"
#include "runtime/opencode/v1/v1.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <string.h>

#define ARENA scratch_arena()

struct example {
    const char *settings; /* with ' for each quote */
    enum key_use key;
    const char *strokes;
};

static void write_settings(const char *file, const char *settings)
{
    char *text = text_copy(ARENA, settings);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    scratch_write(file, text);
}

static struct keyboard claude_with(const char *blocks)
{
    write_settings("root/keybindings.json", text_format(ARENA, "{'bindings':[%s]}", blocks));
    return claude_keys(ARENA, scratch_path("root"));
}

static struct target target_of(struct strings flags)
{
    struct live live = {0};
    struct transcript transcript = {.cwd = scratch_path("work/app")};
    struct recipe recipe = {.flags = flags};
    return (struct target){.root = scratch_path("root"),
                           .live = arena_copy(ARENA, &live, sizeof live),
                           .transcript = arena_copy(ARENA, &transcript, sizeof transcript),
                           .recipe = arena_copy(ARENA, &recipe, sizeof recipe)};
}

static struct keyboard codex_with(const char *toml)
{
    struct target target = target_of((struct strings){0});
    write_settings("root/config.toml", toml);
    return codex_keys(ARENA, &target);
}

static struct keyboard opencode_with(const char *keybinds)
{
    write_settings("work/app/tui.jsonc", text_format(ARENA, "{'keybinds':{%s}}", keybinds));
    return opencode_keys_in(ARENA,
                            STRINGS(ARENA, text_format(ARENA, "HOME=%s", scratch_path("home"))),
                            scratch_path("work/app"));
}

static void check(struct keyboard (*with)(const char *), const struct example *examples,
                  size_t count)
{
    for (const struct example *it = examples; it < examples + count; it++) {
        const char *strokes = with(it->settings).strokes[it->key];
        ck_assert_msg(text_equal(text_or(strokes, ""), text_or(it->strokes, "")), "%s gives %s",
                      it->settings, text_or(strokes, "none"));
    }
}

#define IN(context, entries) "{'context':'" context "','bindings':{" entries "}}"

START_TEST(claude_code_gets_a_key_that_has_the_meaning_or_none)
{
    static const struct example examples[] = {
        {"", KEY_SUBMIT, "Enter"},
        {IN("Chat", "'Return':'chat:newline'"), KEY_SUBMIT, "C-x Enter"},
        {IN("Chat", "'enter':null,'alt+enter':'chat:submit'"), KEY_SUBMIT, "M-Enter"},
        {IN("Chat", "'enter':null,'ctrl+x enter':null,'ctrl+enter':'chat:submit'"), KEY_SUBMIT,
         NULL},
        {IN("Chat", "'enter':null,'ctrl+x':'chat:undo'"), KEY_SUBMIT, NULL},
        {IN("Chat", "'control+s':'chat:sendNow'"), KEY_STASH, NULL},
        {IN("Global", "'ctrl+s':'chat:cycleMode'"), KEY_STASH, NULL},
        {IN("Chat", "'ctrl+s x':'chat:undo'"), KEY_STASH, NULL},
        {IN("Chat", "'ctrl+s x':null"), KEY_STASH, "C-s"},
        {IN("Agents", "'ctrl+s':'agents:find'"), KEY_STASH, "C-s"},
        {IN("Chat", "'ctrl+s':null,'ctrl+c':'chat:stash','s':'chat:stash'"), KEY_STASH, NULL},
        {IN("Chat", "'ctrl+s':null,'ctrl+x ctrl+t':'chat:stash'"), KEY_STASH, "C-x C-t"},
        {IN("Chat", "'ctrl+s':null") "," IN("Chat", "'ctrl+s':'chat:stash'"), KEY_STASH, "C-s"},
        {IN("Chat", "'esc':null"), KEY_INTERRUPT, NULL},
        {IN("Chat", "'esc':null"), KEY_CANCEL, "Escape"},
        {IN("Select", "'escape':'select:accept'"), KEY_CANCEL, NULL},
        {IN("Confirmation", "'escape':'confirm:yes'"), KEY_CANCEL, NULL},
        {IN("Select", "'down':'select:accept'"), KEY_DOWN, NULL},
        {IN("Confirmation", "'tab':'confirm:yes'"), KEY_OPEN_FIELD, NULL},
    };
    check(claude_with, examples, COUNT_OF(examples));
    ck_assert(claude_with(IN("Select", "'ctrl+4':'select:accept'")).digits);
    ck_assert(!claude_with(IN("Select", "'4':'select:accept'")).digits);
}

START_TEST(a_file_that_repeats_the_defaults_changes_nothing)
{
    struct error err;
    struct keyboard plain = claude_keys(ARENA, scratch_path("root"));
    scratch_write("root/keybindings.json",
                  file_read(ARENA, "tests/screens/claude/keybindings.json", 1 << 20, NULL, &err));
    struct keyboard repeated = claude_keys(ARENA, scratch_path("root"));
    ck_assert(repeated.digits && repeated.strokes[KEY_STASH]);
    for (size_t key = 0; key < KEY_COUNT; key++)
        ck_assert_pstr_eq(repeated.strokes[key], plain.strokes[key]);
}

START_TEST(settings_that_cannot_be_made_out_leave_no_key)
{
    struct keyboard all[] = {
        claude_with(","),
        claude_with("{'bindings':{}}"),
        claude_with("{'context':'Chat','bindings':[]}"),
        claude_with(IN("Chat", "'f1':7")),
        codex_with("tui = { keymap = { composer = { submit = 'f2' } } }"),
        codex_with("[tui.keymap]\ncomposer = { submit = 'f2' }"),
        codex_with("[profiles.x.tui.keymap.composer]\nsubmit = 'f2'"),
        codex_with("[tui.keymap.composer]\nsubmit = ['f2'"),
        opencode_with("'input_submit'"),
        opencode_with("'input_submit':'{env:KEY}'"),
    };
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        struct error err;
        ck_assert_msg(all[i].unknown && keys_digit_obstacle(ARENA, &all[i]), "case %zu", i);
        ck_assert(!keys_require(&all[i], KEY_SUBMIT, &err) && err.status == EX_REFUSED);
    }
}

START_TEST(codex_gets_the_keys_of_its_keymap)
{
    static const struct example examples[] = {
        {"model = 'keymap'\n[projects.'/a/keymap']\nx = 1", KEY_SUBMIT, "Enter"},
        {"[tui.keymap.composer] # mine\nsubmit = [\n 'shift-enter', # no\n 'ctrl-j',\n]",
         KEY_SUBMIT, "C-j"},
        {"[tui]\nkeymap.global.submit = 'f2'", KEY_SUBMIT, "F2"},
        {"[tui.keymap]\ncomposer.submit = []\nglobal.submit = 'f2'", KEY_SUBMIT, NULL},
        {"tui.keymap.global.copy = 'enter'", KEY_SUBMIT, NULL},
        {"[tui.keymap.editor]\ninsert_newline = 'enter'", KEY_SUBMIT, "Enter"},
        {"[tui.keymap.chat]\ninterrupt_turn = 'f12'", KEY_INTERRUPT, "F12"},
    };
    check(codex_with, examples, COUNT_OF(examples));
    ck_assert(!codex_with("[tui.keymap.approval]\napprove = '3'").digits);
    ck_assert(codex_with("").digits);
    struct target target = target_of(STRINGS(ARENA, "-c", "tui.keymap.approval.approve=3"));
    ck_assert(codex_keys(ARENA, &target).unknown);
    target = target_of(STRINGS(ARENA, "-p", "night"));
    scratch_write("root/night.config.toml", "[tui.keymap.list]");
    ck_assert(codex_keys(ARENA, &target).unknown);
    scratch_write("work/app/.codex/config.toml", "[tui.keymap.list]");
    ck_assert(codex_with("").unknown);
}

START_TEST(opencode_gets_the_keys_of_its_keybinds)
{
    static const struct example examples[] = {
        {"'input_submit':'return', // mine\n 'diff_toggle':'enter', /* 'x' */ 'a':'//\\'',",
         KEY_SUBMIT, "Enter"},
        {"'input_submit':'ctrl+return,ctrl+s','input_newline':'return'", KEY_SUBMIT, "C-s"},
        {"'input_submit':[{'key':'alt+return'}]", KEY_SUBMIT, "M-Enter"},
        {"'input_submit':'<leader>s'", KEY_SUBMIT, NULL},
        {"'input_newline':'return'", KEY_ACCEPT, "Enter"},
        {"'input_newline':'return'", KEY_SEND_TEXT, NULL},
        {"'app_exit':'return'", KEY_ACCEPT, NULL},
        {"'session_interrupt':false", KEY_INTERRUPT, NULL},
        {"'leader':'escape'", KEY_CANCEL, NULL},
    };
    check(opencode_with, examples, COUNT_OF(examples));
    write_settings("home/.config/opencode/tui.json", "{'keybinds':{'input_submit':'f2'}}");
    ck_assert_str_eq(opencode_with("").strokes[KEY_SUBMIT], "F2");
    ck_assert_str_eq(opencode_with("'input_submit':'f3'").strokes[KEY_SUBMIT], "F3");
}

Suite *test_suite(void)
{
    return SUITE_OF("keys", claude_code_gets_a_key_that_has_the_meaning_or_none,
                    a_file_that_repeats_the_defaults_changes_nothing,
                    settings_that_cannot_be_made_out_leave_no_key,
                    codex_gets_the_keys_of_its_keymap, opencode_gets_the_keys_of_its_keybinds);
}
