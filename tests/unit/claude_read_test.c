#include "support/transcripts.h"
#include "support/unit.h"

#define TEXT "{'type':'text','text':'Half'}"
#define CALL "{'type':'tool_use','id':'t','name':'Bash','input':{}}"
#define LIMIT "'error':'rate_limit','apiErrorStatus':429,"
#define WALL \
    LIMIT "'quotaLimits':{'status':'rejected','resetsAt':1773151200,'rateLimitType':'five_hour'},"
#define TWO_PM_MS (NOON_MS + 2 * HOUR_MS)

static const char *result(const char *value)
{
    return claude_line(
        "user", scratch_json("'message':{'content':[{'type':'tool_result','content':'" TOKEN_TAG
                             "'}]},'toolUseResult':%s,",
                             value));
}

static const char *notice(const char *text)
{
    return claude_line("system", scratch_json("'subtype':'informational','content':'%s',", text));
}

static const char *queue(const char *operation, const char *text)
{
    return claude_line("queue-operation",
                       scratch_json("'operation':'%s','content':'%s',", operation, text));
}

static const char *task_ended(const char *id, const char *more)
{
    return claude_user(
        scratch_json(
            "<task-notification>\\n<task-id>%s</task-id>\\n<status>completed</status>" TOKEN_TAG,
            id),
        more);
}

START_TEST(a_turn_opens_runs_its_tools_and_closes)
{
    struct transcript seen = follow(claude_prompt());
    ck_assert(seen.turn == TURN_WORKING && seen.prompt_ms == last_stamp() && !seen.reply_ms);
    follow(claude_reply(CALL, "'tool_use'"));
    ck_assert(follow(claude_reply(CALL, "'tool_use'")).tool_running);
    ck_assert(follow(result("{}")).tool_running);
    seen = follow(result("{}"));
    ck_assert(seen.turn == TURN_WORKING && !seen.tool_running);
    follow(claude_answer());
    seen = conclude();
    ck_assert(seen.turn == TURN_IDLE && seen.reply_ms == last_stamp() && !seen.job);
    ck_assert_str_eq(seen.model, "claude-test");
    ck_assert_str_eq(seen.permission_mode, "default");
}
END_TEST

START_TEST(turn_duration_closes_a_turn_but_not_an_error)
{
    follow(claude_prompt());
    ck_assert_int_eq(follow(claude_reply(TEXT, "null")).turn, TURN_WORKING);
    ck_assert_int_eq(follow(claude_line("system", "'subtype':'turn_duration',")).turn, TURN_IDLE);
    follow(claude_overload());
    ck_assert_int_eq(follow(claude_line("system", "'subtype':'turn_duration',")).turn, TURN_MUTE);
    conclude();
}
END_TEST

START_TEST(local_commands_and_asides_open_no_turn)
{
    static const char *const lines[][2] = {
        {"<command-name>/model</command-name>", ""},
        {"<local-command-stdout>Set</local-command-stdout>", ""},
        {"<local-command-caveat>Run directly", "'isMeta':true,"},
        {"<bash-input>ls</bash-input>", ""},
        {"<bash-stdout>a</bash-stdout>", ""},
        {"## Context Usage", "'isMeta':true,"},
        {"The story so far " TOKEN_TAG, "'isCompactSummary':true,"},
        {"<task-notification>", "'queueTranscriptOnly':true,"},
    };
    follow(claude_overload());
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        struct transcript seen = follow(claude_user(lines[i][0], lines[i][1]));
        ck_assert_msg(seen.turn == TURN_MUTE && !seen.prompt_ms && !seen.token, "%s", lines[i][0]);
    }
    conclude();
}
END_TEST

START_TEST(whatever_goes_to_the_model_opens_a_turn)
{
    static const struct {
        const char *text, *more;
        bool typed;
    } lines[] = {
        {"<command-message>review</command-message>", "", true},
        {"<bash-stdout>a</bash-stdout>", "'turnOrigin':'human',", true},
        {"[Request interrupted by user]", "'origin':{'kind':'human'},", true},
        {"Continue.", "'isMeta':true,'origin':{'kind':'auto-continuation'},", false},
        {"Look again.", "'isMeta':true,'promptSource':'system',", false},
        {"Stop hook feedback: no", "'isMeta':true,", false},
        {"<task-notification>", "", false},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        follow(claude_overload());
        follow(claude_user(lines[i].text, lines[i].more));
        struct transcript seen = conclude();
        ck_assert_msg(seen.turn == TURN_WORKING && seen.refusal.key, "%s", lines[i].text);
        ck_assert_msg((seen.prompt_ms != 0) == lines[i].typed, "%s", lines[i].text);
    }
}
END_TEST

START_TEST(escape_interrupts_and_a_signal_does_not)
{
    static const char marker[] = "[Request interrupted by user for tool use]";
    follow(claude_prompt());
    follow(claude_reply(CALL, "'tool_use'"));
    follow(claude_line("cost-state", ""));
    follow(result("'Error: Exit code 137'"));
    ck_assert_int_eq(follow(claude_user(marker, "'interruptedByShutdown':true,")).turn,
                     TURN_WORKING);
    ck_assert_int_eq(follow(claude_user(marker, "")).turn, TURN_INTERRUPTED);
    ck_assert_int_eq(follow(result("{}")).turn, TURN_INTERRUPTED);
    conclude();
}
END_TEST

START_TEST(an_exit_counts_until_the_conversation_goes_on)
{
    ck_assert(!follow(claude_user("<command-name>/exit-plan</command-name>", "")).exited);
    follow(claude_user("<command-name>/exit</command-name>", ""));
    follow(claude_user("<local-command-stdout>Bye</local-command-stdout>", ""));
    ck_assert(follow(claude_line("cost-state", "")).exited);
    ck_assert(!follow(claude_prompt()).exited);
    ck_assert(
        follow(claude_line(
                   "system",
                   "'subtype':'local_command','content':'<command-name>/quit</command-name>',"))
            .exited);
    conclude();
}
END_TEST

START_TEST(only_a_real_reply_of_the_main_thread_is_recovery)
{
    const char *key = follow(claude_overload()).refusal.key;
    follow(claude_line("assistant", "'isApiErrorMessage':false,'message':{'model':'<synthetic>',"
                                    "'stop_reason':'stop_sequence'},"));
    follow(claude_line("assistant",
                       "'isSidechain':true,'message':{'model':'m','stop_reason':'end_turn'},"));
    struct transcript seen =
        follow(claude_line("api-request-blob", "'message':{'role':'assistant'},"));
    ck_assert(seen.turn == TURN_MUTE && !seen.reply_ms && text_equal(seen.refusal.key, key));
    ck_assert_pstr_eq(follow(claude_answer()).refusal.key, NULL);
    conclude();
}
END_TEST

START_TEST(a_quoted_error_and_a_subagents_error_decide_nothing)
{
    follow(claude_user("{\\'isApiErrorMessage\\':true} limit reached, resets 3pm", ""));
    follow(result("{'type':'assistant','isApiErrorMessage':true,'error':'rate_limit'}"));
    follow(claude_line("system", "'subtype':'api_error','error':{'status':529},"));
    follow(claude_reply("{'type':'text','text':'API Error: 529 Overloaded.'}", "'end_turn'"));
    follow(claude_error("You`ve hit your session limit", LIMIT "'isSidechain':true,"));
    struct transcript seen = conclude();
    ck_assert(seen.turn == TURN_IDLE && !seen.refusal.key && !seen.subagent);

    follow(claude_user("help", "'isSidechain':true,"));
    follow(claude_error("API Error: 500", "'isSidechain':true,"));
    seen = conclude();
    ck_assert(seen.subagent && !seen.refusal.key);
}
END_TEST

START_TEST(a_reply_that_an_error_cuts_short_is_no_answer)
{
    int64_t answered_ms = follow(claude_answer()).reply_ms;
    follow(claude_user("Go on. " TOKEN_TAG, ""));
    follow(claude_reply("{'type':'thinking'}", "null"));
    follow(claude_reply(TEXT, "null"));
    struct transcript seen = follow(claude_overload());
    ck_assert(seen.reply_ms == answered_ms && !seen.token_answered);

    seen = follow(claude_line("assistant", "'isAbortedMidStream':true,'message':{'model':'m'},"));
    ck_assert(seen.reply_ms == answered_ms && !seen.token_answered && seen.refusal.key);

    follow(claude_reply(CALL, "null"));
    follow(result("{}"));
    follow(claude_overload());
    seen = conclude();
    ck_assert(seen.reply_ms > answered_ms && seen.token_answered);
}
END_TEST

START_TEST(each_reply_is_later_than_the_last_whatever_the_clock_did)
{
    const char *early = claude_answer();
    int64_t first_ms = follow(claude_answer()).reply_ms;
    ck_assert_int_gt(follow(early).reply_ms, first_ms);
}
END_TEST

START_TEST(a_token_counts_in_a_prompt_by_any_route)
{
    const char *routes[] = {
        claude_user("Go on. " TOKEN_TAG, "'origin':{'kind':'human'},"),
        claude_user("A message:\\nGo on. " TOKEN_TAG "\\n\\nNot from your user.",
                    "'isMeta':true,'origin':{'kind':'peer'},"),
        claude_line("user",
                    "'message':{'content':[{'type':'image'},{'type':'text','text':'" TOKEN_TAG
                    "'}]},"),
        claude_line("attachment",
                    "'attachment':{'type':'queued_command','prompt':'" TOKEN_TAG "'},"),
    };
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        follow(claude_answer());
        ck_assert_pstr_eq(follow(queue("enqueue", TOKEN_TAG)).queued_token, TOKEN);
        struct transcript seen = follow(routes[i]);
        ck_assert_pstr_eq(seen.token, TOKEN);
        ck_assert(!seen.token_answered && !seen.prompt_ms && !seen.queued_token);
        ck_assert(follow(claude_answer()).token_answered);
        ck_assert(!follow(claude_user("[rouse:ffffffffffff]", "")).token_answered);
        conclude();
    }
}
END_TEST

START_TEST(a_token_counts_nowhere_else)
{
    follow(queue("enqueue", TOKEN_TAG));
    follow(claude_line("last-prompt", "'lastPrompt':'" TOKEN_TAG "',"));
    follow(claude_line("api-request-blob", "'message':{'role':'user','content':'" TOKEN_TAG "'},"));
    follow(claude_reply("{'type':'text','text':'" TOKEN_TAG "'}", "'end_turn'"));
    follow(result("'" TOKEN_TAG "'"));
    follow(task_ended("a", ""));
    follow(claude_user("<bash-stdout>" TOKEN_TAG, "'turnOrigin':'human',"));
    follow(claude_user("[rouse:0123456789a] [rouse:0123456789abc] [rouse:", ""));
    ck_assert_pstr_eq(conclude().token, NULL);
}
END_TEST

START_TEST(only_the_owner_declines_a_wait)
{
    static const char cancelled[] =
        "Automatic continue cancelled · /rate-limit-options to wait again";
    follow(claude_error("Limit", WALL));
    ck_assert(!follow(notice("Automatic continue cancelled · Claude Code exited during the wait"))
                   .refusal.declined);
    ck_assert(
        !follow(notice("Automatic continue cancelled · Claude Code relaunched during the wait"))
             .refusal.declined);
    ck_assert(!follow(notice("Automatic continue stopped after repeated usage limit hits"))
                   .refusal.declined);
    ck_assert(follow(notice(cancelled)).refusal.declined);
    ck_assert(!follow(notice("Usage limit reached · set to continue automatically at 2pm"))
                   .refusal.declined);
    follow(notice(cancelled));
    ck_assert(!follow(claude_error("Limit", WALL)).refusal.declined);
    ck_assert(!follow(claude_user(cancelled, "")).refusal.declined);
    conclude();
}
END_TEST

START_TEST(each_error_gets_its_type_reset_and_remedy)
{
    static const struct {
        const char *text, *more, *type;
        enum remedy remedy;
        enum limit limit;
        int64_t resets_ms;
    } errors[] = {
        {"Limit · resets 9pm (UTC)", WALL, "rate_limit", REMEDY_WAIT, LIMIT_FIVE_HOUR, TWO_PM_MS},
        {"Limit",
         LIMIT "'quotaLimits':null,'apiErrorParams':{'limit_kind':'model','rate_limit_info':{"
               "'resetsAt':1773151200000}},",
         "rate_limit", REMEDY_WAIT, LIMIT_MODEL, TWO_PM_MS},
        {"Spent", LIMIT "'quotaLimits':{'status':'rejected','resetsAt':1774008000},", "rate_limit",
         REMEDY_OWNER, LIMIT_USAGE, NOON_MS + 10 * DAY_MS},
        {"You`ve hit your weekly limit · resets Mar 12, 1pm (Europe/Paris)", LIMIT, "rate_limit",
         REMEDY_WAIT, LIMIT_WEEKLY, NOON_MS + 2 * DAY_MS},
        {"Claude AI usage limit reached|1773151200", "", "rate_limit", REMEDY_WAIT, LIMIT_USAGE,
         TWO_PM_MS},
        {"Session limit reached · resets 2pm (Mars/Base)", LIMIT, "rate_limit", REMEDY_OWNER,
         LIMIT_FIVE_HOUR, 0},
        {"You`ve reached your Opus limit.", LIMIT, "rate_limit", REMEDY_OWNER, LIMIT_MODEL, 0},
        {"API Error: Usage credits required", LIMIT, "rate_limit", REMEDY_OWNER, LIMIT_USAGE, 0},
        {"Slow down", LIMIT "'quotaLimits':{'status':'allowed','resetsAt':1773151200},",
         "rate_limit", REMEDY_RETRY, LIMIT_NONE, 0},
        {"Limiting requests (not your usage limit)", LIMIT, "rate_limit", REMEDY_RETRY, LIMIT_NONE,
         0},
        {"API Error: Rate limit reached", "'error':'rate_limit',", "rate_limit", REMEDY_RETRY,
         LIMIT_NONE, 0},
        {"Asleep", "'error':'server_error',", "server_error", REMEDY_RETRY, LIMIT_NONE, 0},
        {"API Error: 503 upstream", "", "server_error", REMEDY_RETRY, LIMIT_NONE, 0},
        {"API Error: Connection error.", "'error':'unknown',", "unknown", REMEDY_RETRY, LIMIT_NONE,
         0},
        {"API Error: 404 no connection to it", "'error':'unknown',", "unknown", REMEDY_OWNER,
         LIMIT_NONE, 0},
        {"Invalid API key · Please run /login", "", "authentication_failed", REMEDY_OWNER,
         LIMIT_NONE, 0},
        {"Pay", "'error':'billing_error','apiErrorStatus':429,", "billing_error", REMEDY_OWNER,
         LIMIT_NONE, 0},
        {"Context limit reached", "'error':'invalid_request',", "invalid_request", REMEDY_OWNER,
         LIMIT_NONE, 0},
        {"New", "'error':'future_kind',", "future_kind", REMEDY_RETRY, LIMIT_NONE, 0},
        {"API Error: 429 Concurrency limit reached", LIMIT, "rate_limit", REMEDY_RETRY, LIMIT_NONE,
         0},
    };
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        follow(claude_error(errors[i].text, errors[i].more));
        struct refusal got = conclude().refusal;
        ck_assert_msg(text_equal(got.error_type, errors[i].type) &&
                          got.remedy == errors[i].remedy && got.limit == errors[i].limit &&
                          got.resets_ms == errors[i].resets_ms && got.event_ms == last_stamp(),
                      "%s", record_encode(scratch_arena(), &refusal_shape, &got));
    }
}
END_TEST

START_TEST(a_models_limit_is_put_on_the_model_that_the_error_names)
{
    static const char *const errors[][3] = {
        {"You`ve reached your Opus 5 limit.", LIMIT, "Opus 5"},
        {"Sonnet weekly limit reached", LIMIT, "Sonnet"},
        {"You`ve hit your limit",
         LIMIT "'apiErrorParams':{'limit_kind':'model','limit_model':'Fable'},", "Fable"},
        {"Limit", LIMIT "'quotaLimits':{'status':'rejected','rateLimitType':'seven_day_opus'},",
         "Opus"},
        {"You`ve hit your weekly limit", LIMIT, "claude-test"},
        {"You`ve hit your weekly Sonnet 4.5 limit", LIMIT, "Sonnet 4.5"},
        {"Fable 5 limit reached", LIMIT, "Fable 5"},
        {"You`ve hit your limit for Haiku.", LIMIT, "Haiku"},
        {"You`ve reached your Novel 2 usage limit", LIMIT, "Novel 2"},
        {"You`ve hit your Team limit", LIMIT, "claude-test"},
        {"You`ve hit your limit · or switch to Sonnet", LIMIT, "claude-test"},
        {"You`ve hit your Weekly limit", LIMIT, "claude-test"},
    };
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        follow(claude_answer());
        follow(claude_error(errors[i][0], errors[i][1]));
        ck_assert_pstr_eq(conclude().refusal.model, errors[i][2]);
    }
}
END_TEST

START_TEST(copied_history_belongs_to_the_new_session_and_is_marked)
{
    follow(scratch_json("{'type':'user','cwd':'/first','sessionId':'old','message':{}}\n"));
    follow(claude_error("API Error: 500", "'forkedFrom':{'sessionId':'old'},"));
    struct transcript seen = conclude();
    ck_assert(seen.refusal.replayed);
    ck_assert_str_eq(seen.session_id, "s1");
    ck_assert_str_eq(seen.cwd, "/first");
}
END_TEST

START_TEST(the_latest_line_gives_the_permission_mode_and_whether_it_is_a_job)
{
    ck_assert(follow(claude_user("work", "'entrypoint':'sdk-cli','permissionMode':'auto',")).job);
    ck_assert(!follow(claude_user("work", "'entrypoint':'cli',")).job);
    follow(claude_line("permission-mode", "'permissionMode':'plan',"));
    follow(claude_user("help", "'isSidechain':true,'permissionMode':'bypassPermissions',"));
    ck_assert_str_eq(conclude().permission_mode, "plan");
}
END_TEST

START_TEST(background_tasks_and_subagents_last_until_they_end)
{
    follow(result("{'backgroundTaskId':'b1'}"));
    follow(result("{'backgroundTaskId':'b2'}"));
    ck_assert_int_eq(follow(result("{'status':'async_launched','agentId':'a1'}")).subagents, 1);
    ck_assert_int_eq(
        follow(claude_line("system", "'subtype':'turn_duration','pendingBackgroundAgentCount':2,"))
            .subagents,
        2);
    struct transcript seen = follow(task_ended("b1", "'queueTranscriptOnly':true,"));
    ck_assert(seen.background_tasks.count == 1 && seen.subagents == 2);
    ck_assert_int_eq(follow(task_ended("a1", "")).subagents, 1);
    ck_assert_int_eq(follow(result("{'message':'Stopped','task_id':'b2'}")).background_tasks.count,
                     0);
    ck_assert_int_eq(follow(claude_line("system", "'subtype':'turn_duration',")).subagents, 0);
    conclude();
}
END_TEST

START_TEST(todos_wakeups_and_queued_input_are_counted)
{
    ck_assert_int_eq(
        follow(result("{'newTodos':[{'status':'pending'},{'status':'completed'}]}")).todos.open, 1);
    follow(result("{'task':{'id':'1','subject':'Test'}}"));
    ck_assert_int_eq(follow(result("{'task':{'id':'2','subject':'Ship'}}")).todos.open, 2);
    ck_assert_int_eq(
        follow(result("{'task':{'id':'1','subject':'Test','status':'pending'}}")).todos.open, 2);
    ck_assert_int_eq(
        follow(result("{'taskId':'1','statusChange':{'from':'pending','to':'in_progress'}}"))
            .todos.open,
        2);
    ck_assert_int_eq(
        follow(result("{'taskId':'1','statusChange':{'from':'in_progress','to':'completed'}}"))
            .todos.open,
        1);
    ck_assert_str_eq(follow(result("{}")).todos.next, "Ship");
    ck_assert_int_eq(follow(result("{'scheduledFor':1773151200000}")).wakeup_ms, TWO_PM_MS);
    ck_assert_int_eq(follow(result("{'scheduledFor':0}")).wakeup_ms, 0);
    follow(queue("enqueue", "one"));
    ck_assert_int_eq(follow(queue("enqueue", TOKEN_TAG)).queued_inputs, 2);
    struct transcript seen = follow(queue("dequeue", ""));
    ck_assert(seen.queued_inputs == 1 && seen.queued_token);
    seen = follow(claude_line("cost-state", ""));
    ck_assert(seen.queued_inputs == 0 && !seen.queued_token);
    conclude();
}
END_TEST

static void pass_time(void)
{
    for (int seconds = 0; seconds < 10; seconds++)
        claude_line("progress", "");
}

START_TEST(work_runs_from_its_prompt_through_what_follows_by_itself)
{
    int64_t began_ms = follow(claude_prompt()).work.began_ms;
    ck_assert_int_eq(began_ms, last_stamp());
    follow(claude_answer());
    pass_time();
    ck_assert(!follow(task_ended("b1", "")).work.ended_ms);
    follow(claude_reply("{'type':'text','text':'Key sk-ant-api03-abcdefghijklmnopqrstuvwx\\n'}",
                        "'end_turn'"));
    struct work work = follow(claude_line("system", "'subtype':'turn_duration',")).work;
    ck_assert(work.began_ms == began_ms && work.ended_ms == last_stamp() - SECOND_MS &&
              !work.woken);
    ck_assert_str_eq(work.last_reply, "Key ***");
    pass_time();
    work = follow(claude_prompt()).work;
    ck_assert(work.began_ms == last_stamp() && !work.last_reply);
    ck_assert(!follow(claude_overload()).work.ended_ms);
    ck_assert(follow(claude_user("go on " TOKEN_TAG, "")).work.woken);
    conclude();
}
END_TEST

START_TEST(only_a_title_that_the_owner_chose_is_given)
{
    const char *custom = "'customTitle':'mine',";
    follow(claude_prompt());
    ck_assert(!follow(claude_line("ai-title", "'aiTitle':'Made',")).title.given);
    ck_assert(follow(claude_line("custom-title", custom)).title.given);
    ck_assert_str_eq(follow(claude_line("ai-title", "'aiTitle':'Made',")).title.text, "mine");
    ck_assert(
        follow(claude_user("<command-name>/rename</command-name><command-args>mine</command-args>",
                           ""))
            .title.given);
    follow(claude_user("<command-name>/rename</command-name><command-args></command-args>", ""));
    ck_assert(!follow(claude_line("custom-title", custom)).title.given);
    conclude();
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "claude_read", work_runs_from_its_prompt_through_what_follows_by_itself,
        only_a_title_that_the_owner_chose_is_given, a_turn_opens_runs_its_tools_and_closes,
        turn_duration_closes_a_turn_but_not_an_error, local_commands_and_asides_open_no_turn,
        whatever_goes_to_the_model_opens_a_turn, escape_interrupts_and_a_signal_does_not,
        an_exit_counts_until_the_conversation_goes_on,
        only_a_real_reply_of_the_main_thread_is_recovery,
        a_quoted_error_and_a_subagents_error_decide_nothing,
        a_reply_that_an_error_cuts_short_is_no_answer,
        each_reply_is_later_than_the_last_whatever_the_clock_did,
        a_token_counts_in_a_prompt_by_any_route, a_token_counts_nowhere_else,
        only_the_owner_declines_a_wait, each_error_gets_its_type_reset_and_remedy,
        a_models_limit_is_put_on_the_model_that_the_error_names,
        copied_history_belongs_to_the_new_session_and_is_marked,
        the_latest_line_gives_the_permission_mode_and_whether_it_is_a_job,
        background_tasks_and_subagents_last_until_they_end,
        todos_wakeups_and_queued_input_are_counted);
}
