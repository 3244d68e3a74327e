#include "support/transcripts.h"
#include "support/unit.h"

#define WINDOW(percent, minutes, resets) \
    "{'used_percent':" #percent ",'window_minutes':" #minutes ",'resets_at':" #resets "}"
#define CALM "'primary':" WINDOW(12.0, 300, 1773151200)
#define FULL "'primary':" WINDOW(100.0, 300, 1773151200)
#define BLANK "'primary':null,'secondary':null"
#define SILENT "'last_agent_message':null"
#define TWO_PM_MS (NOON_MS + 2 * HOUR_MS)

static struct transcript event(const char *type, const char *more)
{
    return follow(
        codex_line("event_msg", text_format(scratch_arena(), "'type':'%s',%s", type, more)));
}

static struct transcript item(const char *payload)
{
    return follow(codex_line("response_item", payload));
}

static struct transcript thread(const char *more)
{
    return follow(codex_line("session_meta", scratch_json("%s'id':'t1','cwd':'/work/app'", more)));
}

static struct transcript start(void)
{
    return event("task_started", "'turn_id':'turn'");
}

static struct transcript usage(int total, const char *limits)
{
    return event("token_count",
                 scratch_json("'info':{'total_token_usage':{'total_tokens':%d}},'rate_limits':{%s}",
                              total, limits));
}

/* A thread with one good turn, which leaves those limits, and a second turn open. */
static void second_turn(const char *limits)
{
    thread("");
    start();
    usage(100, limits);
    event("task_complete", "'last_agent_message':'Done.'");
    start();
}

static struct transcript fail_with(const char *info, const char *message)
{
    return event(
        "task_complete",
        scratch_json(SILENT ",'error':{'message':'%s','codex_error_info':%s}", message, info));
}

START_TEST(a_turn_opens_runs_its_tools_and_closes)
{
    ck_assert_int_eq(thread("'session_id':'parent',").turn, TURN_IDLE);
    ck_assert_int_eq(start().turn, TURN_WORKING);
    follow(codex_line("turn_context", "'model':'gpt-test','approval_policy':{'granular':{}},"
                                      "'sandbox_policy':{'type':'read-only'}"));
    ck_assert(event("user_message", "'message':'work'").prompt_ms);
    ck_assert(item("'type':'function_call','name':'update_plan',"
                   "'arguments':'{\\'plan\\':[{\\'status\\':\\'pending\\'},"
                   "{\\'status\\':\\'completed\\'}]}'")
                  .tool_running);
    ck_assert(!item("'type':'function_call_output','output':'task_complete'").tool_running);
    event("task_complete", "'last_agent_message':'Done.'");
    event("thread_settings_applied", "'thread_settings':{}");
    struct transcript seen = conclude();
    ck_assert(seen.turn == TURN_IDLE && seen.reply_ms && seen.todos.open == 1 && !seen.job);
    ck_assert_str_eq(seen.session_id, "t1");
    ck_assert_str_eq(seen.model, "gpt-test");
    ck_assert_str_eq(seen.permission_mode, "read-only/granular");
}
END_TEST

START_TEST(only_escape_is_an_interruption)
{
    second_turn(CALM);
    event("turn_aborted", "'reason':'interrupted'");
    ck_assert_int_eq(usage(100, FULL).turn, TURN_INTERRUPTED);
    start();
    ck_assert_int_eq(event("turn_aborted", "'reason':'review_ended'").turn, TURN_IDLE);
    conclude();
}
END_TEST

START_TEST(the_fingerprint_needs_each_of_its_parts)
{
    static const struct {
        int total;
        const char *limits, *ending, *type;
    } turns[] = {
        {100, BLANK, SILENT, "api-refusal"},
        {100, FULL, SILENT, "usage_limit_exceeded"},
        {100, "'secondary':" WINDOW(99, 10080, 1773151200), SILENT, "usage_limit_exceeded"},
        {100, "'primary':" WINDOW(98, 300, 1773151200), SILENT, "usage_limit_exceeded"},
        {100, "'primary':" WINDOW(94.9, 300, 1773151200), SILENT, NULL},
        {200, "'primary':" WINDOW(98, 300, 1773151200), SILENT, NULL},
        {200, BLANK, SILENT, NULL},
        {200, FULL, SILENT, NULL},
        {100, BLANK, "'last_agent_message':'Done.'", NULL},
        {100, BLANK, "'turn_id':'turn'", NULL},
        {100, BLANK ",'credits':{'unlimited':true}", SILENT, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        second_turn(CALM);
        ck_assert_int_eq(usage(turns[i].total, turns[i].limits).turn, TURN_WORKING);
        event("task_complete", turns[i].ending);
        struct transcript seen = conclude();
        ck_assert_msg(text_equal(seen.refusal.error_type, turns[i].type), "turn %zu", i);
        ck_assert_int_eq(seen.turn, turns[i].type ? TURN_MUTE : TURN_IDLE);
    }
}
END_TEST

START_TEST(a_snapshot_speaks_only_for_its_own_turn_and_until_the_next)
{
    second_turn(CALM);
    usage(100, BLANK);
    usage(200, CALM);
    ck_assert_int_eq(event("task_complete", SILENT).turn, TURN_IDLE);
    usage(200, BLANK);
    start();
    ck_assert_int_eq(event("task_complete", SILENT).turn, TURN_IDLE);
    conclude();
}
END_TEST

START_TEST(the_last_exhausted_window_to_lift_gives_the_reset)
{
    second_turn(FULL ",'secondary':" WINDOW(100, 10080, 1773316800) ",'plan_type':'plus'");
    usage(100, BLANK);
    event("task_complete", SILENT ",'completed_at':1773144005");
    struct refusal got = conclude().refusal;
    ck_assert(got.resets_ms == NOON_MS + 2 * DAY_MS && got.reset_source == RESET_FIELD);
    ck_assert(got.limit == LIMIT_WEEKLY && got.remedy == REMEDY_WAIT && !got.replayed);
    ck_assert_int_eq(got.event_ms, NOON_MS + 5 * SECOND_MS);
    ck_assert_str_eq(got.content, "primary 100% of 5 h, resets 10 Mar 14:00; "
                                  "secondary 100% of 7 d, resets 12 Mar 12:00; plan plus");
}
END_TEST

START_TEST(a_window_that_has_reset_since_explains_nothing)
{
    second_turn("'primary':" WINDOW(100, 300, 1773140000));
    usage(100, BLANK);
    struct refusal got = event("task_complete", SILENT).refusal;
    ck_assert_str_eq(got.error_type, "api-refusal");
    ck_assert(got.resets_ms == 0 && got.remedy == REMEDY_OWNER);
}
END_TEST

START_TEST(a_reached_type_is_one_refusal_with_the_fuller_window)
{
    static const char reached[] =
        CALM ",'secondary':" WINDOW(80, 10080, 1773316800) ",'rate_limit_reached_type':'new_kind'";
    second_turn(CALM);
    struct transcript seen = usage(100, reached);
    ck_assert(seen.turn == TURN_MUTE && seen.refusal.resets_ms == NOON_MS + 2 * DAY_MS);
    ck_assert_str_eq(seen.refusal.error_type, "new_kind");
    ck_assert_pstr_eq(event("task_complete", SILENT).refusal.key, seen.refusal.key);
    start();
    item("'type':'message','role':'assistant'");
    ck_assert_int_eq(usage(200, reached).turn, TURN_WORKING);
    ck_assert_int_eq(event("task_complete", "'last_agent_message':'Done.'").turn, TURN_IDLE);
    conclude();
}
END_TEST

START_TEST(each_stated_error_gets_its_remedy)
{
    static const struct {
        const char *info, *message, *type;
        enum remedy remedy;
    } errors[] = {
        {"'usage_limit_exceeded'", "Quota exceeded.", "usage_limit_exceeded", REMEDY_OWNER},
        {"'internal_server_error'", "", "internal_server_error", REMEDY_RETRY},
        {"'rate_limit_exceeded'", "Try again in 2s.", "rate_limit_exceeded", REMEDY_RETRY},
        {"{'http_connection_failed':{'http_status_code':403}}", "", "http_connection_failed",
         REMEDY_OWNER},
        {"{'http_connection_failed':{'http_status_code':null}}", "", "http_connection_failed",
         REMEDY_RETRY},
        {"{'new_kind':{'http_status_code':502}}", "", "new_kind", REMEDY_RETRY},
        {"'other'", "stream disconnected before completion", "other", REMEDY_RETRY},
        {"'other'", "unexpected status 400: bad timeout", "other", REMEDY_OWNER},
        {"'model_not_found'", "no connection to it", "model_not_found", REMEDY_OWNER},
        {"null", "", "other", REMEDY_RETRY},
    };
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        second_turn(CALM);
        usage(100, BLANK);
        fail_with(errors[i].info, errors[i].message);
        struct refusal got = conclude().refusal;
        ck_assert_pstr_eq(got.error_type, errors[i].type);
        ck_assert_msg(got.remedy == errors[i].remedy && !got.resets_ms, "%s", errors[i].info);
    }
}
END_TEST

START_TEST(a_window_beats_the_prose_which_is_in_the_clients_zone)
{
    second_turn(CALM);
    struct refusal got = fail_with("'usage_limit_exceeded'", "or try again at 3:00 PM.").refusal;
    ck_assert(got.resets_ms == NOON_MS + 3 * HOUR_MS && got.reset_source == RESET_TEXT);
    start();
    follow(codex_line("turn_context", "'timezone':'America/New_York'"));
    ck_assert_int_eq(fail_with("'usage_limit_exceeded'", "try again at 3:00 PM.").refusal.resets_ms,
                     NOON_MS + 7 * HOUR_MS);
    start();
    usage(100, FULL);
    ck_assert_int_eq(fail_with("'usage_limit_exceeded'", "try again at 3:00 PM.").refusal.resets_ms,
                     TWO_PM_MS);
    start();
    ck_assert_int_eq(fail_with("'server_overloaded'", "At capacity.").refusal.resets_ms, 0);
    conclude();
}
END_TEST

START_TEST(a_nearly_full_window_gives_the_reset_unless_the_error_states_another)
{
    static const struct {
        const char *limits, *message;
        int64_t resets_ms;
    } turns[] = {
        {"'primary':" WINDOW(97, 300, 1773151230), "Out of credits.", TWO_PM_MS + 30 * SECOND_MS},
        {"'primary':" WINDOW(97, 300, 1773151230), "try again at 2:00 PM.",
         TWO_PM_MS + 30 * SECOND_MS},
        {"'primary':" WINDOW(97, 300, 1773151230), "try again at 5:00 PM.", NOON_MS + 5 * HOUR_MS},
        {"'primary':" WINDOW(95, 300, 1773151200) ",'secondary':" WINDOW(98, 10080, 1773316800), "",
         NOON_MS + 2 * DAY_MS},
        {"'primary':" WINDOW(98, 300, 1773140000), "Out of credits.", 0},
        {CALM, "Out of credits.", 0},
        {FULL ",'secondary':" WINDOW(99, 10080, 1773316800), "", TWO_PM_MS},
        {"'primary':" WINDOW(98, 300, 1773151200) ",'secondary':" WINDOW(99, 10080, 1773316800),
         "try again at 2:00 PM.", TWO_PM_MS},
    };
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        second_turn(turns[i].limits);
        usage(100, BLANK);
        fail_with("'usage_limit_exceeded'", turns[i].message);
        ck_assert_msg(conclude().refusal.resets_ms == turns[i].resets_ms, "turn %zu", i);
    }
}
END_TEST

START_TEST(a_models_limit_is_not_the_accounts)
{
    second_turn(CALM);
    struct refusal got =
        fail_with("'usage_limit_exceeded'",
                  "You have hit your usage limit for GPT-5.3-Quick. Switch to another "
                  "model now, or try again at 3:00 PM.")
            .refusal;
    ck_assert(got.limit == LIMIT_MODEL && got.remedy == REMEDY_WAIT);
    ck_assert_pstr_eq(got.model, "GPT-5.3-Quick");
    start();
    fail_with("'usage_limit_exceeded'", "You have hit your usage limit for today.");
    ck_assert_int_eq(conclude().refusal.limit, LIMIT_USAGE);
}
END_TEST

START_TEST(a_token_needs_a_prompt_and_then_output_that_no_error_cuts)
{
    static const char *const prompts[][2] = {
        {"response_item",
         "'type':'message','role':'user','content':[{'text':'Go on. " TOKEN_TAG "'}]"},
        {"event_msg", "'type':'user_message','message':'Go on. " TOKEN_TAG "'"},
        {"event_msg",
         "'type':'item_completed','item':{'type':'UserMessage','content':[{'text':'" TOKEN_TAG
         "'}]}"},
    };
    for (size_t i = 0; i < COUNT_OF(prompts); i++) {
        second_turn(CALM);
        item("'type':'message','role':'user','content':[{'text':'<codex_internal_context>" TOKEN_TAG
             "'}]");
        struct transcript seen = item("'type':'function_call_output','output':'" TOKEN_TAG "'");
        ck_assert(!seen.token && !seen.prompt_ms);
        follow(codex_line(prompts[i][0], prompts[i][1]));
        item("'type':'message','role':'assistant'");
        struct transcript cut = fail_with("'server_overloaded'", "");
        ck_assert(text_equal(cut.token, TOKEN) && !cut.token_answered && !cut.prompt_ms);
        ck_assert_int_eq(cut.reply_ms, seen.reply_ms);
        start();
        item("'type':'function_call'");
        usage(200, CALM);
        ck_assert(fail_with("'server_overloaded'", "").token_answered);
        conclude();
    }
}
END_TEST

START_TEST(history_that_a_fork_copied_is_marked_and_keeps_its_time)
{
    thread("'timestamp':'2026-03-10T12:00:00.500Z',");
    follow(codex_line("session_meta", "'id':'parent','cwd':'/elsewhere'"));
    start();
    item("'type':'message','role':'assistant'");
    ck_assert_int_eq(
        event("task_complete", "'last_agent_message':'Done.','completed_at':1773143990").reply_ms,
        NOON_MS - 10 * SECOND_MS);
    start();
    ck_assert(event("task_complete", "'error':{},'completed_at':1773143995").refusal.replayed);
    start();
    ck_assert(!event("task_complete", "'error':{},'completed_at':1773144000").refusal.replayed);
    ck_assert_str_eq(conclude().session_id, "t1");

    second_turn(CALM);
    ck_assert(event("task_complete", "'error':{},'completed_at':1773140000").refusal.replayed);
}
END_TEST

START_TEST(a_subagent_is_never_mute_and_exec_is_a_job)
{
    thread("'source':{'subagent':{'thread_spawn':{}}},");
    start();
    fail_with("'server_overloaded'", "");
    struct transcript seen = conclude();
    ck_assert(seen.subagent && seen.turn == TURN_IDLE && !seen.refusal.key);
    ck_assert(thread("'source':'exec',").job);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("codex_read", a_turn_opens_runs_its_tools_and_closes,
                    only_escape_is_an_interruption, the_fingerprint_needs_each_of_its_parts,
                    a_snapshot_speaks_only_for_its_own_turn_and_until_the_next,
                    the_last_exhausted_window_to_lift_gives_the_reset,
                    a_window_that_has_reset_since_explains_nothing,
                    a_reached_type_is_one_refusal_with_the_fuller_window,
                    each_stated_error_gets_its_remedy,
                    a_window_beats_the_prose_which_is_in_the_clients_zone,
                    a_nearly_full_window_gives_the_reset_unless_the_error_states_another,
                    a_models_limit_is_not_the_accounts,
                    a_token_needs_a_prompt_and_then_output_that_no_error_cuts,
                    history_that_a_fork_copied_is_marked_and_keeps_its_time,
                    a_subagent_is_never_mute_and_exec_is_a_job);
}
