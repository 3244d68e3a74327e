/* How a turn's end is read, in both clients. Each letter of a script stands for one line. */
#include "support/transcripts.h"
#include "support/unit.h"

#define RESULT(more) claude_line("user", "'message':{'content':[{'type':'tool_result'}]}," more ",")
#define SYSTEM(more) claude_line("system", "'subtype':" more ",")
#define EVENT(payload) codex_line("event_msg", "'type':" payload)
#define ITEM(payload) codex_line("response_item", "'type':" payload)
#define THOUGHT "{'type':'thinking','thinking':''}"

static const char *claude_cue(char letter)
{
    switch (letter) {
    case 'p':
        return claude_prompt();
    case 'w':
        return claude_user("Go on. " TOKEN_TAG, "");
    case 'c':
        return claude_reply("{'type':'tool_use','id':'t','name':'Bash'}", "null");
    case 'r':
        return RESULT("'toolUseResult':{'stdout':''}");
    case 'b':
        return RESULT("'toolUseResult':{'backgroundTaskId':'b'}");
    case 'n':
        return RESULT("'toolUseResult':'User rejected tool use'");
    case 'N':
        return RESULT("'toolUseResult':'Error: no','toolDenialKind':'user-rejected'");
    case 'D':
        return claude_line("user",
                           "'message':{'content':[{'type':'tool_result','content':[{'text':"
                           "'The user doesn`t want to proceed'}]}]},'toolUseResult':'Error',");
    case 'e':
        return RESULT("'toolUseResult':{},'toolEndsTurn':true");
    case 'M':
        return claude_reply("{'type':'tool_use','id':'t','name':'Monitor'}", "null");
    case 'U':
        return claude_reply("{'type':'tool_use','id':'t','name':'SendUserMessage'}", "null");
    case '/':
        return claude_user("<command-name>/cost</command-name>", "");
    case 'q':
        return claude_line("api-request", "'querySource':'repl_main_thread',");
    case 't':
        return claude_reply(THOUGHT, "null");
    case 'T':
        return claude_reply(THOUGHT, "'end_turn'");
    case 'a':
        return claude_reply("{'type':'text','text':'Done.'}", "null");
    case 'A':
        return claude_answer();
    case 'E':
        return claude_reply("{'type':'text','text':'\\n\\n'}", "'end_turn'");
    case 'x':
        return claude_reply("{'type':'new_kind'}", "'end_turn'");
    case 'm':
        return claude_user("[Your previous response had no visible output.]", "'isMeta':true,");
    case 'i':
        return claude_user("[Request interrupted by user]", "");
    case 'o':
        return claude_user("Stop hook feedback: more", "'isMeta':true,");
    case 'h':
        return claude_line("attachment", "'attachment':{'type':'hook_stopped_continuation'},");
    case 's':
        return SYSTEM("'stop_hook_summary'");
    case 'y':
        return SYSTEM("'away_summary'");
    default:
        return SYSTEM("'turn_duration'");
    }
}

static const char *codex_cue(char letter)
{
    switch (letter) {
    case '(':
        return EVENT("'task_started'");
    case 'p':
        return EVENT("'user_message','message':'work'");
    case 'w':
        return EVENT("'user_message','message':'" TOKEN_TAG "'");
    case 'c':
        return ITEM("'function_call','name':'exec_command'");
    case 'r':
        return ITEM("'function_call_output','output':'ok'");
    case 'n':
        return ITEM("'function_call_output','output':'exec command rejected by user'");
    case 'N':
        return ITEM("'function_call_output','output':[{'text':'user rejected MCP tool call'}]");
    case 'g':
        return ITEM("'image_generation_call'");
    case 's':
        return ITEM("'tool_search_call'");
    case 't':
        return ITEM("'reasoning'");
    case 'a':
        return ITEM("'message','role':'assistant','content':[{'text':'A plan.'}]");
    case 'e':
        return ITEM("'message','role':'assistant','content':[{'text':''}]");
    case 'u':
        return codex_line(
            "event_msg",
            scratch_json("'type':'token_count','info':{'total_token_usage':{'total_tokens':%lld}}",
                         (long long)last_stamp()));
    case 'i':
        return EVENT("'turn_aborted','reason':'interrupted'");
    case 'A':
        return EVENT("'task_complete','last_agent_message':'Done.'");
    case 'E':
        return EVENT("'task_complete','last_agent_message':''");
    default:
        return EVENT("'task_complete','last_agent_message':null");
    }
}

static const struct player claude = {claude_cue, RUNTIME_CLAUDE},
                           codex = {codex_cue, RUNTIME_CODEX};

START_TEST(claudes_turn_may_end_on_a_result_or_a_thought)
{
    expect_verdict(claude, "unanswered retry",
                   "pcr. pacrms. pcrs pcrE pT pTmTs. pcrts pcrt. pcncr. pAw. pAwE");
    expect_verdict(claude, "idle",
                   "pcrA. pcrmA pTA pTmA pAT. pAE p. pE pcb. pcn. pccNr. pcnT pcrh. pcrtx");
    expect_verdict(claude, "idle", "pcD. pce. pMr. pUr.");
    expect_verdict(claude, "unanswered retry", "pMrcr. pUrcr.");
    expect_verdict(claude, "interrupted", "pcri pcni. pTmi");
    expect_verdict(claude, "working", "pcr pcrt pcr.p pcros");
}
END_TEST

START_TEST(an_older_claude_ends_a_turn_with_no_stop_reason)
{
    expect_verdict(claude, "idle", "pcrtas pay paosas pa/");
    expect_verdict(claude, "working", "pcrta pacs paos paso pac/ pqa/");
}
END_TEST

START_TEST(so_may_codexs)
{
    expect_verdict(codex, "unanswered retry",
                   "(pcruu) (pacru) (ptu) (pcrtu) (pcreuE (patu) (wu) (psu) (pgcr)");
    expect_verdict(codex, "idle", "(pcraA (pu) (pcrau) (pcnu) (ptA (pcr)(paA (pcNu) (ptgu)");
    expect_verdict(codex, "interrupted", "(pcri (pti");
}
END_TEST

START_TEST(it_is_retried_once)
{
    expect_verdict(claude, "unanswered owner", "pcr.wcr. pTwTmT pTw.");
    expect_verdict(claude, "unanswered retry", "pTpT pTwApT pTwTpT pAwT");
    expect_verdict(codex, "unanswered owner", "(pcr)(wcr) (pt)(wtu) (pt)(wu)");
    expect_verdict(codex, "unanswered retry", "(pt)(waA(pt) (pt)(pt)");

    follow(claude_cue('T'));
    follow(claude_cue('w'));
    follow(claude_cue('r'));
    follow(scratch_json("{'type':'user','toolUseResult':{},'timestamp':'2026-03-10T13:00:00Z'}\n"));
    ck_assert_int_eq(follow(claude_cue('.')).refusal.remedy, REMEDY_RETRY);
}
END_TEST

START_TEST(a_thought_alone_does_not_answer_a_wake)
{
    ck_assert(!play_script(claude, "pTwTmT.").token_answered &&
              play_script(claude, "pTwcr.").token_answered);
    ck_assert(!play_script(codex, "(pt)(wtu)").token_answered &&
              play_script(codex, "(pt)(wcru)").token_answered);
}
END_TEST

START_TEST(a_rejected_wake_has_its_reason_and_leaves_the_stop_as_it_was)
{
    const char *key = follow(claude_overload()).refusal.key;
    struct transcript seen =
        follow(SYSTEM("'informational','content':'UserPromptSubmit operation blocked by "
                      "hook:\\nno\\nOriginal prompt: Go " TOKEN_TAG "'"));
    ck_assert_pstr_eq(seen.rejection.reason, "\nno\n");
    ck_assert_pstr_eq(seen.rejection.line, "Go " TOKEN_TAG);
    follow(claude_cue('w'));
    follow(SYSTEM("'informational','promptSubmitEnding':{'ending':{'kind':'stopped_by_hook','"
                  "reason':'halt'}}"));
    seen = conclude();
    ck_assert(seen.turn == TURN_MUTE && text_equal(seen.refusal.key, key));
    ck_assert(text_equal(seen.rejection.token, TOKEN) && text_equal(seen.rejection.reason, "halt"));

    seen = play_script(codex, "(pt)()");
    ck_assert(seen.turn == TURN_MUTE && seen.rejection.at_ms == last_stamp());
    ck_assert(!play_script(codex, "(p)").rejection.at_ms &&
              !play_script(codex, "(u)").rejection.at_ms);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("unanswered", claudes_turn_may_end_on_a_result_or_a_thought,
                    an_older_claude_ends_a_turn_with_no_stop_reason, so_may_codexs,
                    it_is_retried_once, a_thought_alone_does_not_answer_a_wake,
                    a_rejected_wake_has_its_reason_and_leaves_the_stop_as_it_was);
}
