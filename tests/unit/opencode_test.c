#include "base/clock.h"
#include "base/file.h"
#include "runtime/opencode/v1/v1.h"
#include "runtime/remedy.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <stdlib.h>
#include <string.h>

/* Real screens: the cursor's column, row and visibility, then the pane. A name starts with its
 * verdict. */
#define SCREENS "tests/screens/opencode"

/* Rows that the real client wrote. */
#define SAMPLES "tests/transcripts/opencode"

#define ID "ses_d4c013768ffetrfSnG3QBZwrKd"

static struct arena arena;
static struct error err;

static char *content_of(const char *folder, const char *name)
{
    char *text = file_read(&arena, path_join(&arena, folder, name), 1 << 20, NULL, &err);
    ck_assert_msg(text, "%s", err.message);
    return text;
}

static struct opencode_screen screen_of(const char *name)
{
    struct pane_view view = {0};
    char *rest = content_of(SCREENS, name);
    view.cursor_x = strtol(rest, &rest, 10);
    view.cursor_y = strtol(rest, &rest, 10);
    view.cursor_hidden = !strtol(rest, &rest, 10);
    view.styled = strchr(rest, '\n') + 1;
    return opencode_screen_parse(&arena, &view);
}

START_TEST(reads_real_screens)
{
    static const char *const words[] = {[SCREEN_UNKNOWN] = "unknown",
                                        [SCREEN_READY] = "ready",
                                        [SCREEN_DRAFT] = "draft",
                                        [SCREEN_DIALOG] = "dialog"};
    struct strings names;
    ck_assert(folder_list(&arena, SCREENS, &names, &err) && names.count > 0);
    LIST_EACH (name, names) {
        struct opencode_screen screen = screen_of(*name);
        ck_assert_msg(text_starts(*name, words[screen.kind]), "%s is %s", *name,
                      words[screen.kind]);
        ck_assert_int_eq(screen.home, strstr(*name, "home") != NULL);
        ck_assert_int_eq(screen.busy, strstr(*name, "retrying") != NULL);
        ck_assert_int_eq(screen.auto_approves, strstr(*name, "auto") != NULL);
    }
    ck_assert_str_eq(screen_of("draft-wide.txt").typed, "mydraft");
    ck_assert_int_eq(screen_of("dialog-question.txt").dialog, OPENCODE_QUESTION);
    ck_assert_int_eq(screen_of("dialog-permission.txt").selected, OPENCODE_ONCE);
    ck_assert_int_eq(screen_of("dialog-permission-always.txt").selected, OPENCODE_ALWAYS);
    ck_assert_int_eq(screen_of("dialog-always-confirm.txt").selected, OPENCODE_NO_BUTTON);
}

START_TEST(its_own_wait_is_read_from_the_status_line)
{
    const char *message = NULL;
    ck_assert_int_eq(opencode_wait_in(&arena,
                                      "⬝⬝■■ Too many requests [retrying in 1h 59m attempt #1]",
                                      &message),
                     2 * HOUR_MS);
    ck_assert_str_eq(message, "Too many requests");
    ck_assert_int_eq(opencode_wait_in(&arena, "■ x [retrying in 4m 9s attempt #5]", &message),
                     250 * SECOND_MS);
    ck_assert_int_eq(opencode_wait_in(&arena, "■ x [retrying in ~3 days attempt #1]", &message),
                     3 * DAY_MS);
    ck_assert_int_eq(opencode_wait_in(&arena, "■ x [retrying attempt #1]", &message), 0);
}

static void run_sql(const char *script)
{
    bool is_new = !file_exists(scratch_path("opencode.db"));
    struct db *db = db_open(&arena, scratch_path("opencode.db"), DB_CREATE, &err);
    db_run_script(db, "PRAGMA synchronous = OFF");
    if (is_new)
        db_run_script(db, content_of(SAMPLES, "schema.sql"));
    db_run_script(db, script);
    ck_assert_msg(db_ok(db, &err), "%s", err.message);
    db_close(db);
}

static void load_sample(const char *name)
{
    run_sql(text_format(&arena,
                        "DELETE FROM session; DELETE FROM message; DELETE FROM part; %s"
                        "UPDATE session SET id = '" ID "'; UPDATE message SET session_id = '" ID
                        "'",
                        content_of(SAMPLES, text_format(&arena, "%s.sql", name))));
}

/* Returns how many refusals it met. A second reading must change nothing. */
static size_t read_on(struct transcript *transcript)
{
    const char *path = scratch_path("opencode.db#" ID);
    struct refusals met, none;
    ck_assert_msg(opencode_read(&arena, path, transcript, &met, &err), "%s", err.message);
    struct transcript again = *transcript;
    again.inode = 0;
    ck_assert(opencode_read(&arena, path, &again, &none, &err));
    again.inode = transcript->inode;
    ck_assert_str_eq(record_encode(&arena, &transcript_shape, &again),
                     record_encode(&arena, &transcript_shape, transcript));
    ck_assert_uint_eq(none.count, 0);
    return met.count;
}

static struct transcript read_sample(const char *name)
{
    struct transcript transcript = {0};
    load_sample(name);
    ck_assert_uint_eq(read_on(&transcript), text_starts(name, "error"));
    return transcript;
}

START_TEST(gives_each_real_session_its_verdict)
{
    static const char *const cases[][2] = {{"idle", "idle"},
                                           {"working-stream", "working"},
                                           {"working-tool", "working bash"},
                                           {"permission", "working bash"},
                                           {"question", "working question"},
                                           {"retry-usage-limit", "working"},
                                           {"error-500", "mute retry"},
                                           {"error-429-retry-after-1", "mute retry"},
                                           {"error-401", "mute owner"},
                                           {"error-quota", "mute owner"},
                                           {"error-context", "mute owner"},
                                           {"error-usage-limit", "mute wait"},
                                           {"context-compacted", "idle"},
                                           {"interrupted", "interrupted"},
                                           {"permission-rejected", "interrupted"},
                                           {"relaunched", "working bash"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct transcript it = read_sample(cases[i][0]);
        struct strings words = STRINGS(&arena, turn_names[it.turn],
                                       it.refusal.key ? remedy_names[it.refusal.remedy] : NULL);
        strings_extend(&arena, &words, it.tool_names);
        ck_assert_msg(text_equal(strings_join(&arena, words, " "), cases[i][1]), "%s is %s",
                      cases[i][0], strings_join(&arena, words, " "));
    }
    ck_assert_int_eq(read_sample("error-usage-limit").refusal.resets_ms, INT64_C(1798323590000));
    struct transcript idle = read_sample("idle");
    ck_assert_str_eq(idle.title.text, "Mock title");
    ck_assert_str_eq(idle.work.last_reply, "mock reply");
    ck_assert_int_eq(idle.work.ended_ms - idle.work.began_ms, 1329);
    ck_assert_str_eq(idle.model, "mock/mock-model");
}

#define LATER "1798400000"
#define MESSAGE(n, data) \
    "REPLACE INTO message VALUES ('m" #n "', '" ID "', " LATER #n ", " LATER #n ", '" data "');"
#define PART(n, of, data)                                                                \
    "REPLACE INTO part VALUES ('p" #n "', 'm" #of "', '" ID "', " LATER #n ", " LATER #n \
    ", '" data "');"
#define PROMPT(n, text) \
    MESSAGE(n, "{\"role\":\"user\"}") PART(n, n, "{\"type\":\"text\",\"text\":\"" text "\"}")
#define OPEN_STEP(n) \
    MESSAGE(n, "{\"role\":\"assistant\",\"time\":{}}") PART(n, n, "{\"type\":\"step-start\"}")
#define END_STEP(n, at, how) \
    MESSAGE(n, "{\"role\":\"assistant\",\"time\":{\"completed\":" LATER #at "}," how "}")

START_TEST(output_that_an_error_cuts_short_is_no_answer)
{
    struct transcript it = read_sample("error-500");
    run_sql(PROMPT(100, "go [rouse:0123456789ab]") OPEN_STEP(200));
    read_on(&it);
    ck_assert(it.turn == TURN_WORKING && text_equal(it.token, "0123456789ab") &&
              !it.token_answered && it.refusal.key);
    run_sql(PART(210, 200, "{\"type\":\"text\",\"text\":\"\"}"));
    read_on(&it);
    ck_assert(it.token_answered && it.work.woken);
    run_sql(END_STEP(200, 250, "\"error\":{\"name\":\"UnknownError\"}"));
    ck_assert_uint_eq(read_on(&it), 1);
    ck_assert(it.turn == TURN_MUTE && !it.token_answered && !it.reply_ms);
}

START_TEST(a_turn_that_only_thinks_is_retried_once)
{
    struct transcript it = read_sample("idle");
    run_sql(PROMPT(100, "go") OPEN_STEP(200) PART(210, 200, "{\"type\":\"reasoning\"}")
                END_STEP(200, 250, "\"finish\":\"stop\""));
    read_on(&it);
    ck_assert(it.turn == TURN_MUTE && it.refusal.remedy == REMEDY_RETRY);
    run_sql(PROMPT(300, "[rouse:0123456789ab]") OPEN_STEP(400)
                END_STEP(400, 450, "\"finish\":\"stop\""));
    read_on(&it);
    ck_assert(it.turn == TURN_MUTE && it.refusal.remedy == REMEDY_OWNER);
    run_sql(PROMPT(500, "[rouse:0123456789ac]") OPEN_STEP(600)
                PART(610, 600, "{\"type\":\"text\",\"text\":\"Done.\"}")
                    END_STEP(600, 650, "\"finish\":\"stop\""));
    read_on(&it);
    ck_assert(it.turn == TURN_IDLE && it.token_answered);
}

START_TEST(a_queued_prompt_is_not_run_after_a_stop)
{
    struct transcript it = read_sample("idle");
    run_sql(PROMPT(100, "one") OPEN_STEP(200) PROMPT(300, "two"));
    read_on(&it);
    ck_assert_int_eq(it.queued_inputs, 1);
    run_sql(END_STEP(200, 400, "\"error\":{\"name\":\"MessageAbortedError\"}"));
    read_on(&it);
    ck_assert(it.turn == TURN_INTERRUPTED && !it.queued_inputs);
    run_sql(PROMPT(500, "three"));
    read_on(&it);
    ck_assert_int_eq(it.turn, TURN_WORKING);
}

START_TEST(the_owners_command_is_no_reply_and_their_undo_is_a_stop)
{
    struct transcript it = read_sample("error-500");
    run_sql(END_STEP(200, 250, "\"cost\":0")
                PART(210, 200, "{\"type\":\"tool\",\"tool\":\"bash\"}"));
    read_on(&it);
    ck_assert(it.turn == TURN_MUTE && !it.reply_ms);
    run_sql("UPDATE session SET revert = '{}'");
    read_on(&it);
    ck_assert_int_eq(it.turn, TURN_INTERRUPTED);
}

static struct refusal refused(const char *data)
{
    return opencode_refusal(&arena,
                            json_of(&arena, scratch_json("{'name':'APIError','data':{%s}}", data)),
                            INT64_C(1798300000000));
}

START_TEST(a_reset_is_taken_only_from_a_limit_that_was_hit)
{
    ck_assert_int_eq(refused("'statusCode':429,'responseHeaders':{'x-codex-primary-used-percent':'"
                             "100','x-codex-primary-reset-at':'1798303600','x-codex-secondary-used-"
                             "percent':'40','x-codex-secondary-reset-at':'1798603600'}")
                         .resets_ms,
                     INT64_C(1798303600000));
    ck_assert_int_eq(refused("'statusCode':429,'responseHeaders':{'retry-after':'600'}").resets_ms,
                     INT64_C(1798300600000));
    ck_assert_int_eq(refused("'statusCode':429,'responseHeaders':{'x-codex-primary-used-percent':'"
                             "99','x-codex-primary-reset-at':'1798303600'}")
                         .remedy,
                     REMEDY_RETRY);
    ck_assert_int_eq(refused("'message':'Cannot connect to API','isRetryable':true").remedy,
                     REMEDY_RETRY);
    ck_assert_ptr_null(
        strstr(refused("'message':'Bad key sk-ant-api03-abcdefghijklmnopqrstuvwxyz0123'").content,
               "abcdefgh"));
}

static const char *verdict_on(const char *name, const char *data)
{
    struct refusal it = opencode_refusal(
        &arena, json_of(&arena, scratch_json("{'name':'%s','data':{%s}}", name, data)), 1);
    return error_needs_login(it.error_type, it.http_status) ? "login" : remedy_names[it.remedy];
}

#define GATEWAY(type) "'statusCode':401,'responseBody':'{\\'error\\':{\\'type\\':\\'" type "\\'}}'"

START_TEST(a_login_is_told_from_a_cap_and_from_what_passes)
{
    static const char *const cases[][3] = {
        {"UnknownError", "'message':'Token refresh failed: 400'", "login"},
        {"UnknownError", "'message':'Request failed: 401'", "login"},
        {"UnknownError", "'message':'Token refresh failed: 502'", "retry"},
        {"UnknownError", "'message':'Request failed: 503'", "retry"},
        {"APIError", GATEWAY("AuthError"), "login"},
        {"APIError", GATEWAY("CreditsError"), "owner"},
        {"APIError", GATEWAY("ModelError"), "owner"},
        {"APIError", GATEWAY("MonthlyLimitError"), "owner"},
        {"APIError", GATEWAY("UserLimitError"), "owner"},
        {"UnknownError", "'message':'unknown certificate verification error'", "retry"},
        {"UnknownError", "'message':'self signed certificate in certificate chain'", "owner"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_msg(text_equal(verdict_on(cases[i][0], cases[i][1]), cases[i][2]), "%s is %s",
                      cases[i][1], verdict_on(cases[i][0], cases[i][1]));
}
END_TEST

static void log_at(int64_t ms, const char *message)
{
    ck_assert(folder_make(scratch_path("log"), &err));
    scratch_append("log/opencode.log",
                   text_format(&arena, "timestamp=%s level=INFO run=r1 message=%s\n",
                               clock_format_iso(&arena, INT64_C(1798400000000) + ms), message));
}

#define FAILED(id)                                                                             \
    "\"prompt_async failed\" sessionID=" id " cause=\"Cause([Die(ProviderModelNotFoundError: " \
    "Model not found: a/b.)])\""

START_TEST(a_prompt_that_fails_only_in_the_log_is_a_stop_and_a_slow_answer_is_not)
{
    struct transcript it = read_sample("error-500");
    log_at(50, FAILED(ID));
    log_at(150, FAILED("ses_other"));
    run_sql(PROMPT(100, "go"));
    read_on(&it);
    ck_assert_int_eq(it.turn, TURN_WORKING);
    log_at(160, FAILED(ID));
    ck_assert_uint_eq(read_on(&it), 1);
    ck_assert(it.turn == TURN_MUTE && it.refusal.remedy == REMEDY_OWNER);
    ck_assert_str_eq(it.refusal.content, "ProviderModelNotFoundError: Model not found: a/b.");
    run_sql(PROMPT(200, "again") OPEN_STEP(300));
    read_on(&it);
    ck_assert_int_eq(it.turn, TURN_WORKING);
}
END_TEST

START_TEST(a_call_that_is_written_as_text_is_no_finish)
{
    struct transcript it = read_sample("idle");
    run_sql(PROMPT(100, "go") OPEN_STEP(200)
                PART(210, 200, "{\"type\":\"text\",\"text\":\"<tool_call>ls</tool_call>\"}")
                    END_STEP(200, 250, "\"finish\":\"stop\""));
    read_on(&it);
    ck_assert(stop_of(it.refusal.error_type) == STOP_CALL_AS_TEXT &&
              it.refusal.remedy == REMEDY_RETRY);
}
END_TEST

static void run_call(int number, const char *session, const char *tool, const char *more)
{
    const char *part =
        scratch_json("{'type':'tool','tool':'%s','state':{%s'status':'running'}}", tool, more);
    run_sql(text_format(&arena,
                        "REPLACE INTO message VALUES ('m%d', '%s', " LATER "100, 0,"
                        " '{\"role\":\"assistant\",\"time\":{}}');"
                        "REPLACE INTO part VALUES ('p%d', 'm%d', '%s', " LATER "100, " LATER
                        "100, '%s')",
                        number, session, number, number, session, part));
}

static struct asking nested_asking(const char *tool, const char *more)
{
    struct live live = {.session_id = ID};
    struct target target = {.root = scratch_path(""),
                            .live = &live,
                            .transcript = &(struct transcript){0},
                            .recipe = &(struct recipe){0}};
    struct asking asking;
    run_call(3, "ses_grandchild", tool, more);
    ck_assert_msg(opencode_read_asking(&arena, &target, &asking, &err), "%s", err.message);
    return asking;
}

START_TEST(any_tool_of_a_subagents_subagent_may_ask)
{
    load_sample("idle");
    run_call(1, ID, "task", "'metadata':{'sessionId':'ses_child'},");
    run_call(2, "ses_child", "task", "'metadata':{'sessionId':'ses_grandchild'},");
    log_at(50, "asking id=per_1 permission=edit");
    ck_assert_ptr_null(nested_asking("webfetch", "").id);
    log_at(150, "asking id=per_2 permission=webfetch");
    ck_assert(nested_asking("webfetch", "").subagent);
    ck_assert_ptr_null(nested_asking("bash", "'metadata':{},").id);
}
END_TEST

static const char *resumed(const char *flags, struct resumption resumption, bool auto_approves)
{
    struct transcript transcript = {
        .permission_mode = "plan", .model = "p/m", .auto_approves = auto_approves};
    resumption.session_id = "ses_1";
    resumption.transcript = &transcript;
    resumption.recipe = &(struct recipe){.flags = text_split(&arena, flags, ' ')};
    return strings_join(&arena, opencode_resume_arguments(&arena, &resumption), " ");
}

START_TEST(a_restart_has_no_more_rights_than_it_was_last_seen_with)
{
    struct resumption window = {.prompt = "go"}, job = {.job = true, .prompt = "go"};
    ck_assert_str_eq(resumed("--auto --port 1", window, true),
                     "--auto --port 1 --agent plan -s ses_1");
    ck_assert_str_eq(resumed("--auto --port 1", window, false), "--port 1 --agent plan -s ses_1");
    ck_assert_str_eq(resumed("--auto", job, false),
                     "run --auto --agent plan --model p/m -s ses_1 go");
    ck_assert_str_eq(resumed("--format json", (struct resumption){.job = true}, false),
                     "--agent plan -s ses_1");
    ck_assert_int_eq(opencode_variable_fate("OPENCODE_SERVER_PASSWORD"), VARIABLE_CREDENTIAL);
}

static struct opencode_command command(const char *line)
{
    return opencode_command_of(&arena, text_split(&arena, line, ' '));
}

START_TEST(tells_its_commands_apart)
{
    ck_assert_int_eq(command("opencode --prompt run").role, OPENCODE_WINDOW);
    ck_assert_int_eq(command("opencode --log-level INFO run serve").role, OPENCODE_JOB);
    ck_assert_int_eq(command("opencode export -s ses_1").role, OPENCODE_TOOL);
    ck_assert(command("opencode serve").serves && !command("opencode .").serves);
    ck_assert_int_eq(command("opencode --port=4711").port, 4711);
    ck_assert_str_eq(command("opencode --session=ses_1").session_id, "ses_1");
    ck_assert_ptr_null(command("opencode -s ses_1 --fork").session_id);
    ck_assert_ptr_null(command("opencode -s ses_1/../x").session_id);
}

START_TEST(finds_a_line_of_a_long_log_by_its_time)
{
    const int64_t start = INT64_C(1798300000000);
    sqlite3_str *lines = sqlite3_str_new(NULL);
    for (int i = 0; i < 5000; i++)
        sqlite3_str_appendf(lines, "timestamp=%s level=INFO run=r%d message=%s session.id=" ID "\n",
                            clock_format_iso(&arena, start + i * SECOND_MS), i,
                            i % 1000 ? "process" : "cancel");
    const char *text = text_finish(&arena, lines), *log = scratch_write("log", text);
    ck_assert_int_eq(opencode_log_latest(log, ID, OPENCODE_CANCELLED, start + 1500 * SECOND_MS,
                                         start + 3999 * SECOND_MS),
                     start + 3000 * SECOND_MS);
    ck_assert_int_eq(
        opencode_log_latest(log, ID, OPENCODE_CANCELLED, start + 1, start + 999 * SECOND_MS), 0);
    ck_assert_str_eq(opencode_log_run_at(&arena, log, (int64_t)strlen(text)), "r4999");
    ck_assert_ptr_null(opencode_log_run_at(&arena, log, (int64_t)strlen(text) - 1));
}

Suite *test_suite(void)
{
    return SUITE_OF(
        "opencode", reads_real_screens, its_own_wait_is_read_from_the_status_line,
        gives_each_real_session_its_verdict, output_that_an_error_cuts_short_is_no_answer,
        a_turn_that_only_thinks_is_retried_once, a_queued_prompt_is_not_run_after_a_stop,
        the_owners_command_is_no_reply_and_their_undo_is_a_stop,
        a_reset_is_taken_only_from_a_limit_that_was_hit,
        a_login_is_told_from_a_cap_and_from_what_passes,
        a_prompt_that_fails_only_in_the_log_is_a_stop_and_a_slow_answer_is_not,
        a_call_that_is_written_as_text_is_no_finish, any_tool_of_a_subagents_subagent_may_ask,
        a_restart_has_no_more_rights_than_it_was_last_seen_with, tells_its_commands_apart,
        finds_a_line_of_a_long_log_by_its_time);
}
