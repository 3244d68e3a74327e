#include "support/transcripts.h"
#include "support/unit.h"

static struct json_span span(const char *text)
{
    const char *json = scratch_json("%s", text);
    return (struct json_span){json, strlen(json)};
}

/* A night's steps, each like this one. "#" in a text stands for the number of the step. */
struct step {
    const char *tool, *input, *output;
    int64_t call_ms, pause_ms;
};

static const char *numbered(const char *text, int number)
{
    struct strings parts = text_split(scratch_arena(), text, '#');
    return strings_join(scratch_arena(), parts, text_format(scratch_arena(), "%d", number));
}

/* How long the circle of steps goes on before it is a runaway; 0 if it is none after an hour. */
static int64_t found_after_ms(const struct step *circle, int length)
{
    struct repeats repeats = {.last_ms = NOON_MS};
    int64_t now = NOON_MS;
    for (int i = 0; now < NOON_MS + HOUR_MS; i++) {
        const struct step *step = &circle[i % length];
        now += step->pause_ms ? step->pause_ms : 20 * SECOND_MS;
        repeats_call(&repeats, scratch_arena(), span(text_or(step->tool, "'Bash'")),
                     span(numbered(text_or(step->input, "{'command':'git status'}"), i)), now);
        now += step->call_ms;
        repeats_result(&repeats, span(numbered(text_or(step->output, "'clean'"), i)), now);
        if (repeats_run_away(&repeats))
            return now - NOON_MS;
    }
    return 0;
}

#define FOUND_AFTER(...) \
    found_after_ms((const struct step[]){__VA_ARGS__}, COUNT_OF(((struct step[]){__VA_ARGS__})))
#define IS_FOUND(...) (FOUND_AFTER(__VA_ARGS__) > 0 && FOUND_AFTER(__VA_ARGS__) < 15 * MINUTE_MS)

START_TEST(the_same_calls_with_the_same_results_are_found_within_a_quarter_of_an_hour)
{
    ck_assert(IS_FOUND({0}));
    ck_assert(IS_FOUND({.pause_ms = MINUTE_MS}));
    ck_assert(IS_FOUND({0}, {.tool = "'Read'", .input = "{'file_path':'a'}"}));
    ck_assert(IS_FOUND({.input = "{'command':'ls','description':'try #'}"}));
    ck_assert(IS_FOUND({.input = "{'command':'grep sleep notes'}"}));
    ck_assert(IS_FOUND({.tool = "'wait_agent'"}));
    ck_assert_int_lt(FOUND_AFTER({.pause_ms = SECOND_MS}), 2 * MINUTE_MS);
    ck_assert_int_ge(FOUND_AFTER({0}), 10 * MINUTE_MS);
}
END_TEST

START_TEST(polling_that_waits_or_sees_change_and_a_test_after_each_edit_are_no_runaway)
{
    ck_assert(!FOUND_AFTER({.output = "'#% done'"}));
    ck_assert(!FOUND_AFTER({.input = "{'command':'sleep 2; gh run view'}"}));
    ck_assert(!FOUND_AFTER({.input = "{'command':'sleep $DELAY'}"}, {0}));
    ck_assert(!FOUND_AFTER({.input = "{'command':'./await-ci'}", .call_ms = 30 * SECOND_MS}));
    ck_assert(!FOUND_AFTER({.tool = "'wait_agent'", .call_ms = 2 * SECOND_MS}));
    ck_assert(!FOUND_AFTER({.pause_ms = 2 * MINUTE_MS}));
    ck_assert(!FOUND_AFTER({.tool = "'Edit'", .input = "{'new_string':'v#'}"}, {0}));
}
END_TEST

/* Lines */

static const char *claude_cue(char letter)
{
    switch (letter) {
    case 'P':
        return claude_prompt();
    case 'c':
        return claude_reply("{'type':'tool_use','id':'t','name':'Bash','input':{'command':"
                            "'TOKEN=ghp_0123456789abcdefghijABCDEFGHIJ012345 make'}}",
                            "'tool_use'");
    case 'r':
        return claude_line("user", scratch_json("'message':{'content':[{'type':'tool_result',"
                                                "'content':'same'}]},'toolUseResult':{'ms':%lld},",
                                                (long long)last_stamp()));
    default:
        return claude_answer();
    }
}

static const char *codex_cue(char letter)
{
    switch (letter) {
    case 'S':
        return codex_line("event_msg", "'type':'task_started'");
    case 'c':
        return codex_line("response_item", "'type':'function_call','name':'exec_command',"
                                           "'arguments':'{\\'cmd\\':\\'make\\'}'");
    case 'r':
    case 'n':
        return codex_line("response_item",
                          scratch_json("'type':'function_call_output','output':'Chunk ID: %lld\\n"
                                       "Wall time: 0.1 seconds\\nOutput:\\n%lld'",
                                       (long long)last_stamp(),
                                       letter == 'n' ? (long long)last_stamp() : 0));
    case 'w':
    case 'f':
    case 'a':
        return codex_line("response_item",
                          scratch_json("'type':'message','role':'assistant',%s'content':[{'type':"
                                       "'output_text','text':'On it.'}]",
                                       letter == 'a'   ? "'phase':'commentary',"
                                       : letter == 'f' ? "'phase':'final_answer',"
                                                       : ""));
    default:
        return codex_line("event_msg", "'type':'task_complete','last_agent_message':'On it.'");
    }
}

static const struct player claude = {claude_cue, RUNTIME_CLAUDE},
                           codex = {codex_cue, RUNTIME_CODEX};

START_TEST(each_client_s_lines_are_compared_without_their_ids_and_times)
{
    struct streak streak = play_script(claude, "Pcrcrcrcrcrcrcrcrcrcrcrcr").repeats.streak;
    ck_assert(streak.times == 10 && streak.kind == REPEATED_CALLS && streak.calls.count == 1);
    ck_assert(strstr(streak.calls.items[0], " make") && !strstr(streak.calls.items[0], "ghp_0"));
    ck_assert_int_eq(play_script(claude, "PcrcrcrcrP").repeats.streak.times, 0);
    streak = play_script(codex, "Scrcrcrcrcrcrcrcrcrcrcrcr").repeats.streak;
    ck_assert_int_eq(streak.times, 10);
    ck_assert_str_eq(streak.calls.items[0], "exec_command: make");
    ck_assert_int_eq(play_script(codex, "Scncncncncn").repeats.streak.times, 0);
}
END_TEST

START_TEST(one_reply_in_each_of_a_goal_s_turns_is_a_repeat)
{
    struct streak streak = play_script(codex, "SwESwESwESwESwES").repeats.streak;
    ck_assert(streak.times >= 3 && streak.kind == REPEATED_WORDS);
}
END_TEST

START_TEST(only_commentary_that_ends_a_turn_announces_more)
{
    ck_assert(play_script(codex, "SaE").work.announces);
    ck_assert(!play_script(codex, "SacrfE").work.announces);
    ck_assert(!play_script(codex, "SwE").work.announces);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("runaway",
                    the_same_calls_with_the_same_results_are_found_within_a_quarter_of_an_hour,
                    polling_that_waits_or_sees_change_and_a_test_after_each_edit_are_no_runaway,
                    each_client_s_lines_are_compared_without_their_ids_and_times,
                    one_reply_in_each_of_a_goal_s_turns_is_a_repeat,
                    only_commentary_that_ends_a_turn_announces_more);
}
