/* Stops that leave no error, each beside the healthy end that it resembles. */
#include "incident/rules.h"
#include "runtime/dialog_text.h"
#include "runtime/markup.h"
#include "runtime/runtime.h"
#include "session/finish.h"
#include "support/transcripts.h"
#include "support/unit.h"

#include <unistd.h>

#define CALL_MARKUP "<invoke name=\\\"Read\\\">\\n</invoke>"
#define REJECTION                                                                             \
    "failed: Rejected(\\\"This action was rejected due to unacceptable risk.\\\\nReason: It " \
    "wipes \\\\\\\"prod\\\\\\\" with TOKEN=abcdef123456\\\\nDo not work around it.\\\")"

static int wakes;

static const char *token(void)
{
    return scratch_json("[rouse:%012d]", ++wakes);
}

static const char *notice(const char *text)
{
    return claude_line("system", scratch_json("'subtype':'informational','content':'%s',", text));
}

static const char *call(const char *command, int try)
{
    return claude_reply(scratch_json("{'type':'tool_use','name':'Bash','input':{'command':'%s',"
                                     "'description':'try %d'}}",
                                     command, try),
                        "'tool_use'");
}

static const char *result(const char *more)
{
    return claude_line("user", scratch_json("'toolUseResult':{},%s", more));
}

static const char *says(const char *text)
{
    return claude_reply(scratch_json("{'type':'text','text':'%s'}", text), "'end_turn'");
}

/* Each letter of a script stands for one line. */
static const char *claude_cue(char letter)
{
    switch (letter) {
    case 'p':
        return claude_prompt();
    case 'w':
        return claude_user(token(), "");
    case 'A':
        return claude_answer();
    case 'X':
        return says("Next.\\n" CALL_MARKUP "\\n");
    case 'q':
        return says("Goal paused · the goal check timed out");
    case '5':
        return claude_overload();
    case 'i':
        return claude_user("[Request interrupted by user]", "");
    case 'd':
        return call("make deploy", 1);
    case 'D':
        return call("make deploy", 2);
    case 'l':
        return call("ls", 1);
    case 'r':
        return result("'permissionDecision':{'decision':'accept','source':'config'},");
    case 'k':
        return result("'permissionDecision':{'decision':'accept','reasonType':'classifier'},");
    case 'u':
        return result("'toolDenialKind':'automode-unavailable',");
    case 'b':
        return result("'toolDenialKind':'automode-blocked',");
    case 'T':
        return notice("Goal paused · the goal check timed out · send a message to continue");
    case 'R':
        return notice("Goal paused after 3 automatic retries · the API was unavailable or the "
                      "connection dropped");
    case 'U':
        return notice("Goal paused · goal checks kept finding it unmet this turn");
    case 'L':
        return notice("Goal paused · usage limit reached · send a message after it resets");
    case 'H':
        return notice("Goal paused · a hook ended the turn · send a message to continue");
    case 'S':
        return notice("Goal still active · the goal check could not complete · retrying in 5 min");
    case 'm':
        return claude_line("attachment", "'attachment':{'type':'goal_status','met':true},");
    case 'n':
        return claude_line("attachment", "'attachment':{'type':'goal_status','met':false},");
    default:
        return claude_line("system", "'subtype':'turn_duration',");
    }
}

static const char *codex_cue(char letter)
{
    switch (letter) {
    case '(':
        return codex_line("event_msg", "'type':'task_started'");
    case 'w':
        return codex_line("event_msg",
                          scratch_json("'type':'user_message','message':'%s'", token()));
    case 'c':
        return codex_line("response_item", "'type':'function_call','name':'exec_command'");
    case 'r':
        return codex_line("response_item", "'type':'function_call_output','output':'ok'");
    case 'n':
        return codex_line("response_item",
                          "'type':'function_call_output','output':'" REJECTION "'");
    case 'g':
        return codex_line("event_msg", "'type':'raw_response_completed','guardian':{}");
    case '!':
        return scratch_json("{'timestamp':'%s','type':'event_msg','payload':{'type':"
                            "'turn_aborted','reason':'interrupted'}}\n",
                            clock_format_iso(scratch_arena(), last_stamp() + 9));
    case 'i':
        return codex_line("event_msg", "'type':'turn_aborted','reason':'interrupted'");
    case 'X':
        return codex_line("event_msg", "'type':'task_complete','last_agent_message':"
                                       "'<tool_call>{}</tool_call>'");
    default:
        return codex_line("event_msg", "'type':'task_complete','last_agent_message':'Done.'");
    }
}

static const struct player claude = {claude_cue, RUNTIME_CLAUDE},
                           codex = {codex_cue, RUNTIME_CODEX};

START_TEST(a_paused_goal_is_woken_only_after_a_cause_that_passes)
{
    expect_verdict(claude, "goal-paused retry", "pAT. pAR. pATn.");
    expect_verdict(claude, "goal-paused owner", "pAU. pAL. pdrH. pdr.H");
    expect_verdict(claude, "server_error retry", "p5U. p5H.m");
    expect_verdict(claude, "idle", "pAS. pq. pAm. pAT.m pAT.pA.");
    expect_verdict(claude, "interrupted", "pdiT");
    ck_assert(play_script(claude, "pAT.m").refusal.declined);
}
END_TEST

START_TEST(calls_that_auto_mode_could_not_check_are_retried_unless_one_ran_later)
{
    expect_verdict(claude, "calls-unchecked retry", "pduA. pduDuA. pdulrA. pdlurA. pduDrduA");
    expect_verdict(claude, "idle", "pduDrA. pdulkA. pduDbA. pdbA. pduA.pA. pduA.wlrA.");
}
END_TEST

static int64_t minutes_to_wake(const char *script)
{
    struct config config = config_defaults(scratch_arena());
    struct refusal refusal = play_script(claude, script).refusal;
    struct entry entry = {0};
    if (rule_take_error(&entry, &refusal, false, &config, refusal.event_ms) == EFFECT_NEEDS_OWNER)
        return 0;
    return (entry.due_ms - refusal.event_ms) / MINUTE_MS;
}

START_TEST(such_halts_climb_the_ladder_of_an_outage_though_the_model_answers_each_wake)
{
    ck_assert_int_eq(minutes_to_wake("pduA."), 2);
    ck_assert_int_eq(minutes_to_wake("pduA.wduA."), 5);
    ck_assert_int_eq(minutes_to_wake("pAT.wAT.wAT."), 15);
    ck_assert_int_eq(minutes_to_wake("pAT.wAT.wAT.wAT.wAT."), 60);
    ck_assert_int_eq(minutes_to_wake("pAT.wAT.wAT.wAT.wAT.wAT."), 0);
    ck_assert_int_eq(minutes_to_wake("pAT.wAT.wA.pAT."), 2);
    ck_assert_int_eq(minutes_to_wake("p5wAT."), 2);
}
END_TEST

START_TEST(a_call_that_is_written_as_text_is_retried_once)
{
    expect_verdict(claude, "call-as-text retry", "pX. pdrX pX.pX. pX.wA.pX.");
    expect_verdict(claude, "call-as-text owner", "pX.wX. pX.wdrX.");
    expect_verdict(claude, "idle", "pX.wA. pXA");
    expect_verdict(codex, "call-as-text retry", "(X (crX");
    expect_verdict(codex, "call-as-text owner", "(X(wX");
    expect_verdict(codex, "idle", "(X(wA");
}
END_TEST

static bool ends_on_call(const char *reply)
{
    const char *json = scratch_json("'%s'", reply);
    return span_ends_on_call((struct json_span){json, strlen(json)});
}

START_TEST(markup_that_a_reply_only_shows_is_no_call)
{
    ck_assert(ends_on_call(CALL_MARKUP "\\n</function_calls> \\n"));
    ck_assert(ends_on_call("~~~ <function=bash>\\nls\\n</function>"));
    ck_assert(!ends_on_call(CALL_MARKUP " is the form."));
    ck_assert(!ends_on_call("The last tag is </invoke>"));
    ck_assert(!ends_on_call("So:\\n\\n    <invoke name=x>\\n    </invoke>"));
    ck_assert(!ends_on_call("") && !ends_on_call("\\n") && !ends_on_call("n"));
    const char *open = "\"```xml\\n<invoke name=x></invoke>\"",
               *after = "\"```\\nls\\n```\\n<invoke name=x></invoke>\"";
    ck_assert(!span_ends_on_call((struct json_span){open, strlen(open)}));
    ck_assert(span_ends_on_call((struct json_span){after, strlen(after)}));
}
END_TEST

START_TEST(the_reviewers_abort_is_not_the_owners_escape)
{
    expect_verdict(codex, "review-refused owner", "(cn! (cncncn! (crcn! (cgncg!");
    expect_verdict(codex, "interrupted", "(cni (cnc! (cncr! (cr! (cnA(! (cg! (cncgi (cnA(cg!");
    expect_verdict(codex, "idle", "(cnA (cn!(A");
    ck_assert_str_eq(play_script(codex, "(cn!").refusal.content,
                     "It wipes \"prod\" with TOKEN=***");
}
END_TEST

static bool may_ask(const struct live *live, const struct transcript *transcript)
{
    return runtime_of(RUNTIME_CLAUDE)->may_ask(live, transcript);
}

START_TEST(a_dialog_holds_a_turn_or_a_start_but_the_owners_picker_does_not)
{
    struct process_info self;
    struct error err;
    ck_assert(process_read(getpid(), &self, &err));
    int64_t now = clock_ms(CLOCK_REALTIME) + MINUTE_MS;
    struct live live = {.process = self.id, .status = LIVE_DIALOG, .status_ms = now};
    struct transcript it = {0};
    ck_assert(may_ask(&live, &it));
    it = (struct transcript){.turn = TURN_WORKING, .line_ms = now - 1, .asked_ms = now - 1};
    ck_assert(may_ask(&live, &it));
    it.asked_ms = now + 1;
    ck_assert(!may_ask(&live, &it));
    it = (struct transcript){.turn = TURN_IDLE, .line_ms = now - 1};
    ck_assert(!may_ask(&live, &it));
    live.status = LIVE_IDLE;
    ck_assert(!may_ask(&live, &(struct transcript){0}));
}
END_TEST

static const char *dialog_in(const char *screen)
{
    return dialog_text_of(scratch_arena(), &(struct pane_view){.styled = screen});
}

START_TEST(a_dialog_is_quoted_without_the_conversation_above_it_or_a_secret)
{
    ck_assert_str_eq(dialog_in("old\n─────\n Go on?\n\n ❯ No\n───── name ─\n\n"), "Go on?\n❯ No");
    ck_assert_str_eq(dialog_in(" ,*=|\n  Update\n› 1. Now\n"), "Update\n› 1. Now");
    ck_assert_ptr_null(strstr(dialog_in("▔▔▔▔\n Use API_KEY=abcdef123456?\n Yes"), "abcdef"));
    ck_assert_str_eq(dialog_in(""), "");
}
END_TEST

START_TEST(a_question_in_code_is_nobodys)
{
    ck_assert(!ends_on_question("It prints:\n```\nContinue?\n```"));
    ck_assert(!ends_on_question("It prints:\n```text\nContinue?"));
    ck_assert(!ends_on_question("It prints:\n\n    Continue?"));
    ck_assert(!ends_on_question("How is it run?\n```\nmake\n```"));
    ck_assert(ends_on_question("Shall I run this?\n```sh\nmake clean\n```"));
    ck_assert(ends_on_question("```sh\nmake clean\n```\nIs that all?"));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("quiet_stops", a_paused_goal_is_woken_only_after_a_cause_that_passes,
                    calls_that_auto_mode_could_not_check_are_retried_unless_one_ran_later,
                    such_halts_climb_the_ladder_of_an_outage_though_the_model_answers_each_wake,
                    a_call_that_is_written_as_text_is_retried_once,
                    markup_that_a_reply_only_shows_is_no_call,
                    the_reviewers_abort_is_not_the_owners_escape,
                    a_dialog_holds_a_turn_or_a_start_but_the_owners_picker_does_not,
                    a_dialog_is_quoted_without_the_conversation_above_it_or_a_secret,
                    a_question_in_code_is_nobodys);
}
