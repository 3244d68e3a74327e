/* Figures and tokens as the clients keep them, and what is decided from a window's figures. */
#include "incident/reserve.h"
#include "runtime/claude/usage.h"
#include "runtime/codex/usage.h"
#include "session/plan.h"
#include "support/property.h"
#include "support/transcripts.h"
#include "support/unit.h"

#define RESET_MS (NOON_MS + 3 * DAY_MS)

static const struct usage_config keeping_ten = {80, 10, 15 * MINUTE_MS};

/* Claude's figures */

static struct account_file account_file_of(const char *login, const char *reply)
{
    struct account_file file;
    struct error err;
    const char *path = scratch_write(
        ".claude.json",
        scratch_json("{'projects':{'/a':{'cachedUsageUtilization':1}},%s'cachedUsageUtilization':"
                     "{'fetchedAtMs':%lld,'accountUuid':'one','utilization':{%s}}}\r\n",
                     login, (long long)NOON_MS, reply));
    ck_assert_msg(claude_usage.read_file(scratch_arena(), path, &file, &err), "%s", err.message);
    return file;
}

static const char *listed(struct figures figures)
{
    struct strings parts = {0};
    LIST_EACH (figure, figures)
        LIST_ADD(
            scratch_arena(), &parts,
            text_format(scratch_arena(), "%s=%lld", figure->name, (long long)figure->permille));
    return strings_join(scratch_arena(), parts, " ");
}

#define LOGIN "'oauthAccount':{'accountUuid':'one'},"
#define WEEK_AT_61 "'seven_day':{'utilization':61,'resets_at':'2026-03-13T12:00:00.1234+00:00'}"

START_TEST(each_window_of_the_cache_is_taken_once)
{
    struct account_file file = account_file_of(
        LOGIN, "'five_hour':{'utilization':37.46,'resets_at':null}," WEEK_AT_61
               ",'seven_day_opus':null,'extra_usage':{'utilization':null},'limits':["
               "{'kind':'session','percent':37},{'kind':'weekly_all','percent':61,'scope':null},"
               "{'kind':'weekly_scoped','percent':77,'scope':{'model':{'display_name':'Fable'}}},"
               "{'kind':'weekly_scoped','percent':99,'scope':{'model':null,'surface':'web'}},"
               "{'kind':'monthly','percent':5},{'kind':'daily','percent':'5'}]");
    ck_assert(file.has_plan);
    ck_assert_str_eq(listed(file.figures), "5-hour=375 weekly=610 weekly (Fable)=770 monthly=50");
    ck_assert_int_eq(file.figures.items[0].resets_ms, 0);
    ck_assert_int_eq(file.figures.items[1].resets_ms, RESET_MS + 123);
    ck_assert_int_eq(file.figures.items[1].stated_ms, NOON_MS);
    ck_assert_str_eq(file.figures.items[2].model, "Fable");
}
END_TEST

START_TEST(the_figures_of_an_earlier_login_are_left_out)
{
    struct account_file file = account_file_of("'oauthAccount':{'accountUuid':'two'},", WEEK_AT_61);
    ck_assert(file.is_of_another_login);
    ck_assert_uint_eq(file.figures.count, 0);
    ck_assert(!account_file_of("", WEEK_AT_61).has_plan);
}
END_TEST

START_TEST(a_file_that_is_half_written_says_nothing)
{
    struct account_file file;
    struct error err;
    const char *path = scratch_write(".claude.json", "{\"numStartups\": 3, \"oauthAcc");
    ck_assert(!claude_usage.read_file(scratch_arena(), path, &file, &err));
}
END_TEST

START_TEST(a_key_or_a_cloud_uses_no_plan)
{
    struct arena *arena = scratch_arena();
    const struct {
        struct recipe recipe;
        enum figures_obstacle obstacle;
    } cases[] = {
        {{.variables = STRINGS(arena, "CLAUDE_CODE_USE_BEDROCK=0")}, FIGURES_AVAILABLE},
        {{.variables = STRINGS(arena, "CLAUDE_CODE_USE_BEDROCK=1")}, FIGURES_NO_PLAN},
        {{.credentials = STRINGS(arena, "ANTHROPIC_API_KEY")}, FIGURES_NO_PLAN},
        {{.credentials = STRINGS(arena, "CLAUDE_CODE_OAUTH_TOKEN")}, FIGURES_TOKEN_LOGIN},
        {{.variables = STRINGS(arena, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")},
         FIGURES_TRAFFIC_OFF},
        {{.sandbox = "bwrap"}, FIGURES_SANDBOX},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_int_eq(claude_usage.obstacle(&cases[i].recipe, NULL), cases[i].obstacle);
}
END_TEST

/* Claude's tokens */

static const char *response(const char *id, int output, const char *more)
{
    return claude_line(
        "assistant",
        scratch_json("%s'message':{'id':'%s','model':'m','content':[],'stop_reason':'tool_use',"
                     "'usage':{'input_tokens':100,'cache_creation_input_tokens':20,"
                     "'cache_read_input_tokens':3000,'output_tokens':%d}},",
                     more, id, output));
}

START_TEST(a_response_counts_once_by_its_last_line)
{
    follow(claude_prompt());
    follow(response("a", 1, ""));
    follow(response("a", 40, ""));
    follow(claude_overload());
    follow(response("b", 5, ""));
    struct tokens tokens = conclude().tokens;
    ck_assert_int_eq(tokens.input, 240);
    ck_assert_int_eq(tokens.cached, 6000);
    ck_assert_int_eq(tokens.output, 45);
    ck_assert(!tokens.partial);
}
END_TEST

START_TEST(what_a_fork_has_copied_does_not_count)
{
    follow(scratch_json("{'type':'assistant','cwd':'/work/app','sessionId':'s0','message':"
                        "{'id':'old','content':[],'usage':{'output_tokens':1000}}}\n"));
    follow(response("a", 200, "'requestSessionId':'s0',"));
    follow(response("b", 30, "'forkedFrom':{'sessionId':'s0'},"));
    follow(response("c", 4, "'requestSessionId':'s1',"));
    ck_assert_int_eq(conclude().tokens.output, 4);
}
END_TEST

static const char *with_filler(size_t mebibytes)
{
    const char *filler = claude_line(
        "progress", text_format(scratch_arena(), "'x':'%s',", scratch_repeat("x", 1 << 20)));
    scratch_write(TRANSCRIPT, response("first", 7, ""));
    for (size_t i = 0; i < mebibytes; i++)
        scratch_append(TRANSCRIPT, filler);
    scratch_append(TRANSCRIPT, claude_prompt());
    return scratch_append(TRANSCRIPT, response("last", 1, ""));
}

START_TEST(a_long_transcript_is_counted_from_its_start_or_says_that_it_was_not)
{
    struct tokens whole = first_sight(with_filler(5)).tokens;
    ck_assert_int_eq(whole.output, 8);
    ck_assert(!whole.partial);
    with_filler(9);
    struct tokens cut = follow("").tokens;
    ck_assert_int_eq(cut.output, 1);
    ck_assert(cut.partial);
    whole = follow(response("last", 2, "")).tokens;
    ck_assert_int_eq(whole.output, 9);
    ck_assert(!whole.partial);
}
END_TEST

/* Codex */

#define THREAD "01a2cf6a-5000-7000-8000-000000000000"
#define OLDER_TURN "'type':'task_started','turn_id':'01a2cf6a-4000-7000-8000-000000000000'"
#define OWN_TURN "'type':'task_started','turn_id':'01a2cf6a-5001-7000-8000-000000000000'"
#define CALL "'type':'function_call','name':'exec_command'"

static const char *token_count(int input, int used, const char *limit)
{
    return codex_line(
        "event_msg",
        scratch_json("'type':'token_count','info':{'total_token_usage':{'input_tokens':%d,"
                     "'cached_input_tokens':%d,'output_tokens':%d,'total_tokens':%d}},"
                     "'rate_limits':{%s'primary':{'used_percent':%d.0,'window_minutes':300,"
                     "'resets_at':%lld},'secondary':{'used_percent':40,'window_minutes':10080}}",
                     input, input / 2, input / 10, input + input / 10, limit, used,
                     (long long)(RESET_MS / SECOND_MS)));
}

static struct figures figures_of(struct transcript transcript)
{
    return codex_usage.in_transcript(scratch_arena(), &transcript);
}

START_TEST(a_snapshot_is_as_old_as_its_response)
{
    follow(codex_line("session_meta", "'id':'" THREAD "','cwd':'/work/app'"));
    follow(codex_line("event_msg", OWN_TURN));
    follow(codex_line("response_item", CALL));
    int64_t answered_ms = last_stamp();
    follow(codex_line("response_item", "'type':'function_call_output'"));
    follow(token_count(100, 12, "'limit_id':'codex',"));
    struct figures figures = figures_of(follow(token_count(100, 12, "'limit_id':'codex',")));
    ck_assert_str_eq(listed(figures), "5-hour=120 weekly=400");
    ck_assert_int_eq(figures.items[0].stated_ms, answered_ms);
    ck_assert_int_eq(figures.items[0].resets_ms, RESET_MS);
    figures = figures_of(follow(token_count(100, 5, "'limit_id':'x','limit_name':'Spark',")));
    ck_assert_str_eq(listed(figures), "5-hour (Spark)=50 weekly (Spark)=400");
    ck_assert_int_eq(figures.items[0].stated_ms, last_stamp());
    struct tokens tokens = conclude().tokens;
    ck_assert(tokens.input == 50 && tokens.cached == 50 && tokens.output == 10);
}
END_TEST

START_TEST(a_forked_thread_has_neither_the_tokens_nor_the_figures_of_its_history)
{
    follow(codex_line("session_meta", "'id':'" THREAD "','cwd':'/work/app'"));
    follow(codex_line("event_msg", OLDER_TURN));
    struct transcript copied = follow(token_count(1000, 95, ""));
    ck_assert_int_eq(tokens_total(copied.tokens), 0);
    ck_assert_uint_eq(figures_of(copied).count, 0);
    follow(codex_line("event_msg", OWN_TURN));
    ck_assert_int_eq(tokens_total(follow(token_count(1200, 12, "")).tokens), 220);
    conclude();
}
END_TEST

/* Windows */

static struct usage_window weekly(int64_t permille, int64_t stated_ms)
{
    return (struct usage_window){
        .id = 1, .root = "/root", .latest = {"weekly", NULL, permille, RESET_MS, stated_ms}};
}

START_TEST(a_stale_figure_neither_closes_the_reserve_nor_opens_it)
{
    int64_t later = NOON_MS + 31 * MINUTE_MS;
    struct usage_window met_stale = window_judged(weekly(950, NOON_MS), &keeping_ten, later);
    ck_assert(!window_is_reserved(&met_stale, &keeping_ten, later) && !met_stale.warned_ms);
    struct usage_window met_fresh = window_judged(weekly(900, NOON_MS), &keeping_ten, NOON_MS);
    met_fresh = window_judged(met_fresh, &keeping_ten, RESET_MS - 1);
    ck_assert(window_is_reserved(&met_fresh, &keeping_ten, RESET_MS - 1));
    ck_assert(!window_is_reserved(&met_fresh, &keeping_ten, RESET_MS));
    ck_assert(!window_is_reserved(&met_fresh, &(struct usage_config){80, 5, 0}, later));
    ck_assert(!window_is_reserved(&met_fresh, &(struct usage_config){80, 0, 0}, later));
    ck_assert_int_eq(window_judged(weekly(899, NOON_MS), &keeping_ten, NOON_MS).reserved_ms, 0);
}
END_TEST

START_TEST(no_reserve_is_kept_of_a_window_with_no_reset)
{
    struct usage_window window = weekly(990, NOON_MS);
    window.latest.resets_ms = 0;
    ck_assert_int_eq(window_judged(window, &keeping_ten, NOON_MS).reserved_ms, 0);
}
END_TEST

START_TEST(a_warning_is_for_a_window_that_resets_over_six_hours_later)
{
    int64_t early = RESET_MS - 6 * HOUR_MS - 1;
    ck_assert_int_eq(window_judged(weekly(800, early), &keeping_ten, early).warned_ms, early);
    ck_assert_int_eq(window_judged(weekly(799, early), &keeping_ten, early).warned_ms, 0);
    ck_assert_int_eq(window_judged(weekly(800, early), &keeping_ten, early + 1).warned_ms, 0);
    ck_assert_int_eq(window_judged(weekly(990, early), &(struct usage_config){0}, early).warned_ms,
                     0);
}
END_TEST

START_TEST(another_reset_is_another_window)
{
    struct usage_window known = window_judged(weekly(900, NOON_MS), &keeping_ten, NOON_MS);
    struct figure figure = {"weekly", NULL, 910, RESET_MS + SECOND_MS, NOON_MS + MINUTE_MS};
    ck_assert_int_eq(window_after(&known, figure).reserved_ms, NOON_MS);
    figure.resets_ms += DAY_MS;
    struct usage_window next = window_after(&known, figure);
    ck_assert(!next.id && !next.reserved_ms && !next.warned_ms && !next.earlier_ms);
}
END_TEST

static int64_t estimate(int64_t ago_ms, int64_t then, int64_t now)
{
    struct usage_window window = weekly(now, NOON_MS);
    struct usage_point points[] = {{NOON_MS - DAY_MS, 0}, {NOON_MS - ago_ms, then}, {NOON_MS, now}};
    return window_estimated_end_ms(&window, (struct usage_course){points, COUNT_OF(points)});
}

START_TEST(an_estimate_needs_a_recent_pace_that_would_use_it_up)
{
    ck_assert_int_eq(estimate(HOUR_MS, 500, 600), NOON_MS + 4 * HOUR_MS);
    ck_assert_int_eq(estimate(HOUR_MS + 1, 500, 600), 0);
    ck_assert_int_eq(estimate(MINUTE_MS, 500, 600), 0);
    ck_assert_int_eq(estimate(HOUR_MS, 590, 600), 0);
    ck_assert_int_eq(estimate(HOUR_MS, 0, 12), 0);
}
END_TEST

START_TEST(asking_backs_off_while_it_brings_nothing)
{
    struct usage_config no_reserve = {80, 0, 15 * MINUTE_MS};
    struct usage_window window = weekly(890, NOON_MS);
    struct usage_windows windows = {&window, 1};
    const int64_t minutes[] = {15, 30, 60, 120, 240, 240};
    for (size_t i = 0; i < COUNT_OF(minutes); i++) {
        struct plan plan = {.asked_ms = NOON_MS, .unanswered = (int64_t)i};
        ck_assert_int_eq(plan_next_refresh_ms(&plan, windows, &no_reserve),
                         NOON_MS + minutes[i] * MINUTE_MS);
    }
}
END_TEST

START_TEST(a_call_is_left_to_end_unless_the_session_spends_on)
{
    struct usage_window window = {.reserved_ms = NOON_MS};
    struct transcript waiting = {.tool_running = true, .reply_ms = NOON_MS - 1};
    struct transcript calling = {.tool_running = true, .reply_ms = NOON_MS + 1};
    ck_assert(!park_awaits_call(&(struct transcript){0}, &window, false, NOON_MS));
    ck_assert(park_awaits_call(&waiting, &window, false, NOON_MS + HOUR_MS));
    ck_assert(park_awaits_call(&calling, &window, true, NOON_MS + MINUTE_MS));
    ck_assert(!park_awaits_call(&calling, &window, false, NOON_MS + 2 * MINUTE_MS));
    ck_assert(!park_awaits_call(&waiting, &window, true, NOON_MS + 2 * MINUTE_MS));
}
END_TEST

/* A week of ticks. The provider states whole percents, and refuses one request in ten. */

enum { SESSIONS = 10, MILLIONTHS_A_POINT = 10000 };
#define TICK_MS (20 * SECOND_MS)

struct spender {
    struct transcript transcript;
    int64_t rests_until_ms, works_until_ms, next_step_ms;
    bool parked;
};

/* Returns whether the model answered it. */
static bool work_on(Random *random, struct spender *it, int64_t now)
{
    if (now >= it->works_until_ms) {
        it->rests_until_ms = now + random_between(random, 0, 4 * HOUR_MS);
        it->works_until_ms = it->rests_until_ms + random_between(random, HOUR_MS, 9 * HOUR_MS);
    }
    it->transcript.turn = it->parked || now < it->rests_until_ms ? TURN_IDLE : TURN_WORKING;
    if (it->transcript.turn == TURN_IDLE || now < it->next_step_ms)
        return false;
    it->next_step_ms = now + random_between(random, 1, 4) * TICK_MS;
    it->transcript.tool_running = random_chance(random, 80);
    it->transcript.reply_ms = now;
    return true;
}

static void spend_a_week(Random *random)
{
    struct usage_config config = {80, random_between(random, 5, 30), 15 * MINUTE_MS};
    /* At the most, ten sessions would use the week in some four hours. */
    int64_t cost = random_between(random, 20, 350), used = 0, end_ms = NOON_MS + 7 * DAY_MS;
    struct spender sessions[SESSIONS] = {0};
    struct usage_window window = {.latest.resets_ms = end_ms};
    struct plan plan = {0};
    for (int64_t now = NOON_MS, answered_ms = 0; now < end_ms; now += TICK_MS) {
        int64_t fetched = used / MILLIONTHS_A_POINT * 10;
        window = window_judged(window, &config, now);
        for (struct spender *it = sessions; it < sessions + SESSIONS; it++) {
            if (work_on(random, it, now)) {
                used += cost;
                answered_ms = now;
            }
            it->parked |= it->transcript.turn == TURN_WORKING &&
                          window_is_reserved(&window, &config, now) &&
                          !park_awaits_call(&it->transcript, &window, false, now);
        }
        if (answered_ms <= plan.stated_ms ||
            now < plan_next_refresh_ms(&plan, (struct usage_windows){&window, 1}, &config))
            continue;
        plan.asked_ms = now;
        plan.unanswered = !plan.unanswered && random_chance(random, 10);
        if (!plan.unanswered) {
            window = window_after(&window, (struct figure){"weekly", NULL, fetched, end_ms, now});
            plan.stated_ms = now;
        }
    }
    int64_t edge = (100 - config.reserve_percent) * MILLIONTHS_A_POINT;
    ck_assert_int_ge(used, edge);
    ck_assert_int_le(used, edge + 3 * MILLIONTHS_A_POINT);
}

START_TEST(a_week_of_ten_sessions_ends_within_three_points_of_the_reserve)
{
    check_property(spend_a_week, 40);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("usage", each_window_of_the_cache_is_taken_once,
                    the_figures_of_an_earlier_login_are_left_out,
                    a_file_that_is_half_written_says_nothing, a_key_or_a_cloud_uses_no_plan,
                    a_response_counts_once_by_its_last_line, what_a_fork_has_copied_does_not_count,
                    a_long_transcript_is_counted_from_its_start_or_says_that_it_was_not,
                    a_snapshot_is_as_old_as_its_response,
                    a_forked_thread_has_neither_the_tokens_nor_the_figures_of_its_history,
                    a_stale_figure_neither_closes_the_reserve_nor_opens_it,
                    no_reserve_is_kept_of_a_window_with_no_reset,
                    a_warning_is_for_a_window_that_resets_over_six_hours_later,
                    another_reset_is_another_window,
                    an_estimate_needs_a_recent_pace_that_would_use_it_up,
                    asking_backs_off_while_it_brings_nothing,
                    a_call_is_left_to_end_unless_the_session_spends_on,
                    a_week_of_ten_sessions_ends_within_three_points_of_the_reserve);
}
