/* What `cannot` lists is what the runtimes find no way to do. The test's process is the client. */
#include "base/file.h"
#include "session/reach.h"
#include "support/scratch.h"
#include "support/unit.h"
#include "view/cannot.h"
#include "words/gap.h"

#include <string.h>
#include <unistd.h>

#define ARENA scratch_arena()
#define RULE "────────\n"

static struct error err;

/* Each is a bit of the number of a case. */
enum {
    IN_PANE = 1 << 0,
    JOB = 1 << 1,
    HAS_INBOX = 1 << 2,
    BYPASSES = 1 << 3,
    ACCEPTS = 1 << 4,
    READS_OUT = 1 << 5,
    NO_SUBMIT_KEY = 1 << 6,
    NO_INTERRUPT_KEY = 1 << 7,
    KEYS_BROKEN = 1 << 8,
    CONTESTED = 1 << 9,
    CASES = 1 << 10
};

static void write_settings(int facts)
{
    scratch_write("settings.json",
                  scratch_json("{'axScreenReader': %s%s}", facts & READS_OUT ? "true" : "false",
                               facts & ACCEPTS ? ", \"crossSessionInbound\": \"accept\"" : ""));
    scratch_write(
        "keybindings.json",
        facts & KEYS_BROKEN
            ? "{"
            : scratch_json("{'bindings': [{'context': 'Chat', 'bindings': {%s%s'f9': null}}]}",
                           facts & NO_SUBMIT_KEY ? "\"enter\": null, \"ctrl+x enter\": null, " : "",
                           facts & NO_INTERRUPT_KEY ? "\"escape\": null, " : ""));
    scratch_write(
        "config.toml",
        text_format(ARENA, "%s%s%s", facts & KEYS_BROKEN ? "keymap = {\n" : "",
                    facts & NO_SUBMIT_KEY ? "[tui.keymap.composer]\nsubmit = []\nqueue = []\n" : "",
                    facts & NO_INTERRUPT_KEY ? "[tui.keymap.chat]\ninterrupt_turn = []\n" : ""));
}

static struct session session_of(enum runtime_id runtime, int facts)
{
    struct process_info self;
    ck_assert(process_read(getpid(), &self, &err));
    bool has_inbox = facts & HAS_INBOX && runtime == RUNTIME_CLAUDE;
    return (struct session){.runtime = runtime,
                            .root = scratch_path(""),
                            .transcript.permission_mode =
                                facts & BYPASSES ? "bypassPermissions" : "default",
                            .live = {.session_id = "id",
                                     .cwd = scratch_path("project"),
                                     .process = self.id,
                                     .pane.socket = facts & IN_PANE ? "tmux" : NULL,
                                     .job = facts & JOB,
                                     .contested = facts & CONTESTED,
                                     .inbox = has_inbox ? scratch_write("inbox", "") : NULL}};
}

static bool has_route(const struct session *session, enum input input)
{
    struct pane_view view = {
        .styled = text_format(ARENA, "%s" RULE "❯\n" RULE, scratch_repeat("\n", 12))};
    struct target target = {session->root, &session->live, &session->transcript, &session->recipe,
                            .view = session->live.pane.socket ? &view : NULL};
    struct route_choice choice;
    ck_assert(runtime_of(session->runtime)->choose_route(ARENA, &target, input, &choice, &err));
    return choice.route != ROUTE_NONE;
}

static void check_case(enum runtime_id runtime, int facts)
{
    struct session session = session_of(runtime, facts);
    struct gaps gaps = gaps_find(ARENA, &session, &session.live);
    ck_assert_msg(has_route(&session, INPUT_PROMPT) == !gaps.prompt.kind, "%s %#x: prompt",
                  runtime_names[runtime], facts);
    ck_assert_msg(has_route(&session, INPUT_INTERRUPT) == !gaps.interrupt.kind, "%s %#x: interrupt",
                  runtime_names[runtime], facts);
    if (runtime_of(runtime)->compacts || runtime_of(runtime)->goals)
        ck_assert_msg(
            has_route(&session, runtime_of(runtime)->goals ? INPUT_GOAL : INPUT_COMPACT) ==
                !gaps.command.kind,
            "%s %#x: command", runtime_names[runtime], facts);
}

START_TEST(there_is_a_gap_exactly_where_there_is_no_route)
{
    for (int facts = 0; facts < CASES; facts++) {
        write_settings(facts);
        for (int runtime = 0; runtime < RUNTIME_COUNT; runtime++)
            check_case(runtime, facts);
    }
}
END_TEST

START_TEST(each_gap_names_its_own_cause)
{
    static const struct {
        enum runtime_id runtime;
        int facts;
        enum gap_kind prompt, answer;
        bool prompt_is_peers;
    } cases[] = {
        {RUNTIME_CLAUDE, IN_PANE | HAS_INBOX, GAP_NONE, GAP_NONE, false},
        {RUNTIME_CLAUDE, HAS_INBOX, GAP_NONE, GAP_NO_HOOK, true},
        {RUNTIME_CLAUDE, 0, GAP_NO_PANE_OR_INBOX, GAP_NO_HOOK, false},
        {RUNTIME_CLAUDE, HAS_INBOX | BYPASSES, GAP_MESSAGES_HELD, GAP_NO_HOOK, false},
        {RUNTIME_CLAUDE, IN_PANE | HAS_INBOX | READS_OUT, GAP_NONE, GAP_SCREEN_READER, true},
        {RUNTIME_CLAUDE, IN_PANE | HAS_INBOX | READS_OUT | BYPASSES, GAP_SCREEN_READER_HELD,
         GAP_SCREEN_READER, false},
        {RUNTIME_CLAUDE, IN_PANE | NO_SUBMIT_KEY, GAP_NO_SUBMIT_KEY, GAP_NONE, false},
        {RUNTIME_CLAUDE, IN_PANE | HAS_INBOX | KEYS_BROKEN, GAP_NONE, GAP_KEYS_UNKNOWN, true},
        {RUNTIME_CLAUDE, JOB | HAS_INBOX, GAP_HEADLESS, GAP_NONE, false},
        {RUNTIME_CODEX, IN_PANE, GAP_NONE, GAP_NONE, false},
        {RUNTIME_CODEX, IN_PANE | NO_SUBMIT_KEY, GAP_NO_SUBMIT_KEY, GAP_NONE, false},
        {RUNTIME_CODEX, 0, GAP_NO_PANE, GAP_NO_PANE, false},
        {RUNTIME_OPENCODE, 0, GAP_NO_PANE_OR_SERVER, GAP_NO_PANE_OR_SERVER, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_settings(cases[i].facts);
        struct session session = session_of(cases[i].runtime, cases[i].facts);
        struct gaps gaps = gaps_find(ARENA, &session, &session.live);
        ck_assert_msg(gaps.prompt.kind == cases[i].prompt && gaps.answer.kind == cases[i].answer &&
                          gaps.prompt_is_peers == cases[i].prompt_is_peers,
                      "case %zu: %s, %s", i, gap_names[gaps.prompt.kind],
                      gap_names[gaps.answer.kind]);
    }
}
END_TEST

START_TEST(every_gap_has_a_name_and_words_and_its_text_stays_text)
{
    for (int kind = GAP_NONE + 1; kind < GAP_COUNT; kind++) {
        struct gap_phrase phrase = gap_phrase(ARENA, (struct gap){kind, "x", "y"});
        ck_assert_int_eq(name_index(gap_names, gap_names[kind]), kind);
        ck_assert(*phrase.why && *phrase.hint && !strchr(phrase.why, '$') &&
                  !strchr(phrase.hint, '$'));
    }
    ck_assert_str_eq(gap_phrase(ARENA, (struct gap){GAP_FLAG_UNKNOWN, "--$2%s", "y"}).why,
                     "unknown flag --$2%s");
}
END_TEST

START_TEST(sessions_that_share_a_gap_are_listed_once)
{
    struct session outside = {.alive = true,
                              .personality = "api",
                              .reach.wake = gap_of(GAP_NO_PANE),
                              .reach.live = gaps_all(gap_of(GAP_NO_PANE))};
    struct session all[] = {outside, outside, outside, outside};
    all[2].reach.wake = all[2].reach.live.prompt = gap_of(GAP_NONE);
    all[3].alive = false;
    struct shortfalls found = shortfalls_of(ARENA, (struct sessions){all, COUNT_OF(all)});
    ck_assert_uint_eq(found.count, 2);
    ck_assert_str_eq(shortfall_acts(ARENA, &found.items[0]), "wake, say or answer");
    ck_assert_uint_eq(found.items[0].sessions.count, 2);
    ck_assert_str_eq(shortfall_acts(ARENA, &found.items[1]), "answer");
}
END_TEST

START_TEST(a_prompt_that_is_not_recognised_names_a_version_that_is_not_pinned)
{
    write_settings(0);
    struct session session = session_of(RUNTIME_CLAUDE, IN_PANE);
    struct asking unknown = calls_choose((struct calls){0});
    session.live.version = "9.0.1";
    ck_assert_ptr_nonnull(strstr(
        gap_words(ARENA, prompt_gap(ARENA, &session, &session.live, &unknown)), "claude 9.0.1"));
    ck_assert(!prompt_gap(ARENA, &session, &session.live, &(struct asking){0}).kind);
    session.live.version = NULL;
    ck_assert(!prompt_gap(ARENA, &session, &session.live, &unknown).kind);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("reach", there_is_a_gap_exactly_where_there_is_no_route,
                    each_gap_names_its_own_cause,
                    every_gap_has_a_name_and_words_and_its_text_stays_text,
                    sessions_that_share_a_gap_are_listed_once,
                    a_prompt_that_is_not_recognised_names_a_version_that_is_not_pinned);
}
