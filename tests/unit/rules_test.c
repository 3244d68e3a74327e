/* The queue's state table and ladders. What they do together is in simulation_test.c. */
#include "act/effect.h"
#include "base/clock.h"
#include "incident/entry.h"
#include "incident/rules.h"
#include "session/evidence.h"
#include "support/unit.h"

#define NOW INT64_C(1784160000000)

static struct config defaults(void)
{
    struct arena arena = {0};
    struct config all = config_defaults(&arena);
    arena_free(&arena);
    return (struct config){.limit_resume = all.limit_resume, .resume_queue = all.resume_queue};
}

static struct refusal limit_of(int64_t event_ms, int64_t resets_ms)
{
    return (struct refusal){
        .key = "k", .event_ms = event_ms, .resets_ms = resets_ms, .remedy = REMEDY_WAIT};
}

START_TEST(a_resumed_or_cancelled_entry_never_moves_again)
{
    enum status to;
    for (int move = 0; move < ON_COUNT; move++) {
        ck_assert(!status_after(STATUS_RESUMED, move, &to));
        ck_assert(!status_after(STATUS_CANCELLED, move, &to));
    }
}
END_TEST

START_TEST(only_a_queued_entry_starts_or_is_cancelled)
{
    enum status to;
    for (int from = 0; from < STATUS_COUNT; from++) {
        ck_assert_int_eq(status_after(from, ON_START, &to), from == STATUS_QUEUED);
        ck_assert_int_eq(status_after(from, ON_CANCEL, &to), from == STATUS_QUEUED);
    }
}
END_TEST

START_TEST(each_ladder_has_its_rungs_and_its_end)
{
    static const int64_t minutes[][5] = {[QUEUED_FOR_REAP] = {2, 4},
                                         [QUEUED_FOR_LIMIT] = {5, 5},
                                         [QUEUED_FOR_RETRY] = {5, 15, 30, 60}};
    struct config config = defaults();
    for (int cause = QUEUED_FOR_REAP; cause <= QUEUED_FOR_RETRY; cause++) {
        for (int failed = 1; failed <= 5; failed++) {
            int64_t wait = minutes[cause][failed - 1] * MINUTE_MS;
            ck_assert_int_eq(
                rule_next_attempt(&(struct entry){.queued_for = cause, .attempts = failed}, &config,
                                  NOW),
                wait ? NOW + wait : 0);
        }
    }
}
END_TEST

START_TEST(only_a_later_reset_starts_the_attempts_afresh)
{
    struct config config = defaults();
    struct entry entry = {
        .queued_for = QUEUED_FOR_LIMIT, .attempts = 2, .resets_ms = NOW - HOUR_MS};
    struct refusal already_past = limit_of(NOW, NOW - MINUTE_MS),
                   later = limit_of(NOW, NOW + HOUR_MS);
    ck_assert_int_eq(rule_take_error(&entry, &already_past, true, &config, NOW),
                     EFFECT_FAILED_ATTEMPT);
    ck_assert_int_eq(entry.attempts, 2);
    ck_assert_int_eq(rule_take_error(&entry, &later, true, &config, NOW), EFFECT_NEW_WAIT);
    ck_assert_int_eq(entry.attempts, 0);
    ck_assert_int_eq(entry.due_ms, NOW + 63 * MINUTE_MS);
}
END_TEST

START_TEST(the_ttl_stops_behind_a_limit_and_runs_behind_a_dialog)
{
    struct config config = defaults();
    struct entry entry = {0};
    rule_schedule(&entry, NOW, &config);
    rule_hold(&entry, GUARD_QUOTA, &(struct control){0}, NOW);
    ck_assert(!rule_expired(&entry, NOW + 3 * DAY_MS));
    rule_hold(&entry, GUARD_DIALOG, &(struct control){0}, NOW + 3 * DAY_MS);
    ck_assert(!rule_expired(&entry, NOW + 4 * DAY_MS - 1));
    ck_assert(rule_expired(&entry, NOW + 4 * DAY_MS));
}
END_TEST

START_TEST(a_failed_probe_invalidates_nothing)
{
    struct transcript transcript = {0};
    struct situation situation = {.transcript = &transcript, .stale = true, .cwd_missing = true};
    ck_assert_int_eq(rule_revalidate(&(struct entry){0}, &situation), DROP_STALE);
    situation.unknown = true;
    ck_assert_int_eq(rule_revalidate(&(struct entry){0}, &situation), DROP_NONE);
    ck_assert_int_eq(rule_revalidate(&(struct entry){.stop_requested = true}, &situation),
                     DROP_OPERATOR_STOP);
}
END_TEST

START_TEST(each_change_withdraws_an_entry_by_itself)
{
    const struct {
        enum drop_reason why;
        struct situation situation;
        struct entry entry;
    } cases[] = {
        {.why = DROP_NONE, .situation.live = true},
        {.why = DROP_NONE, .situation.restartable = true},
        {.why = DROP_STALE, .situation = {.live = true, .stale = true}},
        {.why = DROP_PROGRESSED, .situation.live = true, .entry.reply_mark_ms = -1},
        {.why = DROP_NONE,
         .situation = {.live = true, .goal_to_resume = true},
         .entry.reply_mark_ms = -1},
        {.why = DROP_PROGRESSED, .situation.live = true, .entry.queued_for = QUEUED_FOR_STUCK},
        {.why = DROP_NONE, .situation.restartable = true, .entry.queued_for = QUEUED_FOR_STUCK},
        {.why = DROP_NONE,
         .situation.live = true,
         .entry = {.queued_for = QUEUED_FOR_STUCK, .wake_id = 1}},
        {.why = DROP_NONE, .situation = {.live = true, .death = DEATH_OPERATOR}},
        {.why = DROP_NONE,
         .situation.death = DEATH_OPERATOR,
         .entry = {.launch = true, .forced = true}},
        {.why = DROP_NONE, .situation.interrupted = true, .entry.launch = true},
        {.why = DROP_NONE, .situation.successor = true, .entry = {.launch = true, .forced = true}},
        {.why = DROP_OPERATOR_STOP, .situation.live = true, .entry.stop_requested = true},
        {.why = DROP_OPERATOR_STOP, .situation.death = DEATH_OPERATOR, .entry.launch = true},
        {.why = DROP_DECLINED, .situation = {.live = true, .declined = true}},
        {.why = DROP_DECLINED, .situation = {.live = true, .interrupted = true}},
        {.why = DROP_NONE, .situation = {.unwatched = true, .unbound = true}},
        {.why = DROP_BINDING, .situation = {.live = true, .unbound = true}},
        {.why = DROP_ELSEWHERE, .situation = {.live = true, .elsewhere = true}},
        {.why = DROP_CWD_MISSING, .situation = {.live = true, .cwd_missing = true}},
        {.why = DROP_LIVE_SESSION, .situation.live = true, .entry.launch = true},
        {.why = DROP_LIVE_SESSION, .situation.successor = true, .entry.launch = true},
        {.why = DROP_ENDED, .situation.death = DEATH_ENDED},
    };
    const struct transcript transcript = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct situation situation = cases[i].situation;
        situation.transcript = &transcript;
        ck_assert_msg(rule_revalidate(&cases[i].entry, &situation) == cases[i].why, "case %zu", i);
    }
}
END_TEST

START_TEST(a_wake_is_settled_only_by_what_its_transcript_shows)
{
    const struct {
        enum settlement settlement;
        struct transcript transcript;
        struct situation situation;
        enum act act;
        int64_t delivered_ms, rejection_mark_ms, minutes;
    } cases[] = {
        {.settlement = SETTLE_WAIT, .situation.live = true, .minutes = 1},
        {.settlement = SETTLE_MISSING,
         .transcript.reply_ms = NOW,
         .situation.live = true,
         .minutes = 2},
        {.settlement = SETTLE_MISSING, .situation.window_ended = true},
        {.settlement = SETTLE_WAIT, .situation = {.window_ended = true, .unreadable = true}},
        {.settlement = SETTLE_REJECTED, .transcript.rejection = {.at_ms = NOW, .token = "t"}},
        {.settlement = SETTLE_DELIVERED,
         .transcript = {.token = "t", .reply_ms = NOW},
         .situation.live = true},
        {.settlement = SETTLE_DONE, .transcript = {.token = "t", .token_answered = true}},
        {.settlement = SETTLE_DIED_AGAIN,
         .transcript = {.token = "t", .token_answered = true},
         .situation.lost_work = true},
        {.settlement = SETTLE_INTERRUPTED,
         .situation = {.live = true, .interrupted = true},
         .delivered_ms = NOW},
        {.settlement = SETTLE_WAIT,
         .situation = {.unknown = true, .interrupted = true},
         .delivered_ms = NOW},
        {.settlement = SETTLE_WAIT,
         .transcript.rejection = {.at_ms = NOW, .token = "t"},
         .rejection_mark_ms = NOW},
        {.settlement = SETTLE_WAIT, .rejection_mark_ms = NOW},
        {.settlement = SETTLE_DONE,
         .transcript = {.token = "later", .reply_ms = NOW},
         .delivered_ms = NOW},
        {.settlement = SETTLE_DONE,
         .transcript = {.token = "t", .reply_ms = NOW},
         .act = ACT_GOAL_WAKE,
         .delivered_ms = NOW},
        {.settlement = SETTLE_DELIVERED,
         .transcript = {.token = "t", .token_answered = true},
         .situation.unknown = true},
        {.settlement = SETTLE_DONE,
         .transcript = {.token = "t", .token_answered = true},
         .situation = {.unknown = true, .live = true}},
        {.settlement = SETTLE_LOST, .delivered_ms = NOW},
        {.settlement = SETTLE_WAIT, .situation.unknown = true, .delivered_ms = NOW, .minutes = 9},
        {.settlement = SETTLE_SILENT, .situation.live = true, .delivered_ms = NOW, .minutes = 10},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct situation situation = cases[i].situation;
        struct attempt wake = {.token = "t",
                               .act = cases[i].act,
                               .started_ms = NOW,
                               .delivered_ms = cases[i].delivered_ms,
                               .before.rejection_ms = cases[i].rejection_mark_ms};
        situation.transcript = &cases[i].transcript;
        ck_assert_msg(rule_settle(&(struct entry){0}, &wake, &situation,
                                  NOW + cases[i].minutes * MINUTE_MS) == cases[i].settlement,
                      "case %zu", i);
    }
}
END_TEST

START_TEST(a_limit_is_lifted_only_by_a_later_request_to_its_own_model)
{
    const struct entry entry = {.created_ms = NOW + 20 * SECOND_MS};
    const int64_t later = NOW + HOUR_MS;
    struct trouble limit = {
        .key = "k", .type = "rate_limit", .remedy = REMEDY_WAIT, .since_ms = NOW};
    ck_assert(rule_limit_has_lifted(&entry, &limit, "any", later));
    ck_assert(!rule_limit_has_lifted(&entry, &limit, "any", NOW + SECOND_MS));
    ck_assert(!rule_limit_has_lifted(&(struct entry){0}, &limit, "any", NOW));
    limit.over = true;
    ck_assert(!rule_limit_has_lifted(&entry, &limit, "any", later));
    limit.over = false;
    limit.limit = LIMIT_MODEL;
    ck_assert(!rule_limit_has_lifted(&entry, &limit, "any", later));
    limit.model = " ";
    ck_assert(!rule_limit_has_lifted(&entry, &limit, "any", later));
    limit.model = "Opus 5";
    ck_assert(rule_limit_has_lifted(&entry, &limit, "claude-opus-5", later));
    ck_assert(!rule_limit_has_lifted(&entry, &limit, "claude-haiku-5", later));
    limit.model = "p/m";
    ck_assert(!rule_limit_has_lifted(&entry, &limit, "p/m-mini", later));
    limit.remedy = REMEDY_OWNER;
    ck_assert(!rule_limit_has_lifted(&entry, &limit, "p/m", later));
}
END_TEST

START_TEST(an_error_reschedules_an_entry_only_if_it_is_news_that_waiting_cures)
{
    struct config config = defaults();
    struct entry entry = {.queued_for = QUEUED_FOR_RETRY, .due_ms = NOW + HOUR_MS};
    struct refusal error = {.key = "k", .event_ms = NOW, .remedy = REMEDY_RETRY};
    ck_assert_int_eq(rule_take_error(&entry, &error, false, &config, NOW), EFFECT_NONE);
    ck_assert_int_eq(rule_take_error(&entry, &error, true, &config, NOW), EFFECT_FAILED_ATTEMPT);
    error.remedy = REMEDY_OWNER;
    ck_assert_int_eq(rule_take_error(&entry, &error, true, &config, NOW), EFFECT_NEEDS_OWNER);
    error = limit_of(NOW, NOW + DAY_MS);
    error.declined = true;
    ck_assert_int_eq(rule_take_error(&entry, &error, false, &config, NOW), EFFECT_NONE);
    ck_assert_int_eq(entry.due_ms, NOW + HOUR_MS);
}
END_TEST

START_TEST(a_goal_is_delivered_once_it_has_changed)
{
    const struct attempt wake = {
        .act = ACT_GOAL_WAKE, .token = "t", .started_ms = NOW, .before.goal_ms = 1};
    struct situation situation = {
        .transcript = &(struct transcript){0}, .live = true, .goal_updated_ms = 1};
    ck_assert_int_eq(rule_settle(&(struct entry){0}, &wake, &situation, NOW), SETTLE_WAIT);
    situation.goal_updated_ms = 2;
    ck_assert_int_eq(rule_settle(&(struct entry){0}, &wake, &situation, NOW), SETTLE_DELIVERED);
}
END_TEST

static bool is_rejected(struct transcript transcript)
{
    const struct attempt wake = {.token = "t", .started_ms = NOW};
    const struct situation situation = {.transcript = &transcript, .live = true};
    return rule_settle(&(struct entry){0}, &wake, &situation, NOW) == SETTLE_REJECTED;
}

START_TEST(a_hook_that_rejects_another_prompt_has_not_rejected_the_wake)
{
    ck_assert(is_rejected((struct transcript){.rejection.at_ms = NOW}));
    ck_assert(!is_rejected((struct transcript){.rejection = {.at_ms = NOW, .token = "other"}}));
    ck_assert(!is_rejected((struct transcript){.rejection.at_ms = NOW, .token = "t"}));
    ck_assert(!is_rejected((struct transcript){.rejection.at_ms = NOW, .reply_ms = NOW}));
}
END_TEST

START_TEST(a_limit_is_queued_only_while_resuming_after_limits_is_on)
{
    struct config config = defaults();
    const struct refusal limit = limit_of(NOW, NOW + HOUR_MS);
    ck_assert(rule_admits_refusal(&limit, &config));
    config.limit_resume.enabled = false;
    ck_assert(!rule_admits_refusal(&limit, &config));
}
END_TEST

#define ADMITS(...) rule_admits_death(&(struct session){__VA_ARGS__})

START_TEST(a_death_is_queued_only_if_it_was_the_machines_and_lost_work)
{
    ck_assert(ADMITS(.death = DEATH_REBOOT, .evidence = EVIDENCE_OPEN_TURN));
    ck_assert(
        ADMITS(.death = DEATH_REBOOT, .evidence = EVIDENCE_PROCESS | EVIDENCE_RECENT_MESSAGE));
    ck_assert(!ADMITS(.death = DEATH_REBOOT, .evidence = EVIDENCE_PROCESS));
    ck_assert(!ADMITS(.death = DEATH_OPERATOR, .evidence = EVIDENCE_OPEN_TURN));
    ck_assert(!ADMITS(.death = DEATH_REBOOT, .evidence = EVIDENCE_OPEN_TURN,
                      .transcript.turn = TURN_MUTE));
}
END_TEST

#define REOPENS(...) rule_reopens(&(struct session){.death = DEATH_REBOOT, __VA_ARGS__}, &config)

START_TEST(an_idle_session_is_opened_unasked_only_if_nothing_speaks_against_it)
{
    struct config config = {.resume_queue = {.enabled = true, .restore_idle = true}};
    ck_assert(REOPENS(.path = "p"));
    ck_assert(!REOPENS(.path = NULL));
    ck_assert(!REOPENS(.path = "p", .alive = true));
    ck_assert(!REOPENS(.path = "p", .job = true));
    ck_assert(!REOPENS(.path = "p", .stop_mark_ms = NOW));
    struct session other = {.path = "p", .death = DEATH_OUT_OF_MEMORY};
    ck_assert(!rule_reopens(&other, &config));
    other.site.orphaned = true;
    ck_assert(rule_reopens(&other, &config));
    other.death = DEATH_OPERATOR;
    ck_assert(!rule_reopens(&other, &config));
    config.resume_queue.dry_run = true;
    ck_assert(!REOPENS(.path = "p"));
}
END_TEST

static bool interrupts(const struct entry *entry, const struct situation *situation)
{
    return rule_act(entry, situation) == ACT_INTERRUPT;
}

START_TEST(a_turn_is_interrupted_once_and_only_by_leave)
{
    const struct situation stuck = {.live = true, .turn_open = true, .stuck = true};
    struct entry entry = {0};
    ck_assert(!interrupts(&entry, &stuck));
    entry.unstick.may_interrupt = true;
    ck_assert(interrupts(&entry, &stuck));
    ck_assert(!interrupts(&entry, &(struct situation){.turn_open = true, .stuck = true}));
    ck_assert(!interrupts(&entry, &(struct situation){.live = true, .stuck = true}));
    ck_assert(!interrupts(&entry, &(struct situation){.live = true, .turn_open = true}));
    entry.unstick.attempt_id = 1;
    ck_assert(!interrupts(&entry, &stuck));
}
END_TEST

START_TEST(an_interrupt_or_a_compaction_has_failed_only_if_that_can_be_seen)
{
    const struct {
        bool failed, interrupted;
        struct situation situation;
        int64_t line_ms, minutes;
    } cases[] = {
        {true, true, {.live = true, .turn_open = true}, 0, 2},
        {false, true, {.live = true, .turn_open = true}, 0, 1},
        {false, true, {.live = true, .turn_open = true}, NOW, 2},
        {false, true, {.live = true, .turn_open = true, .unknown = true}, 0, 60},
        {false, true, {.turn_open = true}, 0, 2},
        {false, true, {.live = true}, 0, 2},
        {true, false, {.live = true, .needs_compacting = true}, 0, 15},
        {false, false, {.live = true, .needs_compacting = true}, 0, 14},
        {false, false, {.live = true}, 0, 15},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct attempt attempt = {.act = cases[i].interrupted ? ACT_INTERRUPT : ACT_COMPACT,
                                        .started_ms = NOW};
        const struct transcript transcript = {.line_ms = cases[i].line_ms};
        const struct context later = {.now = NOW + cases[i].minutes * MINUTE_MS};
        struct subject subject = {.situation = cases[i].situation};
        subject.situation.transcript = &transcript;
        enum settlement found = effect_read(&later, NULL, &subject, &attempt).settlement;
        ck_assert_msg((found == SETTLE_MISSING) == cases[i].failed, "case %zu", i);
    }
}
END_TEST

START_TEST(an_entry_is_overdue_after_20_minutes_behind_a_gate)
{
    struct entry entry = {.due_ms = NOW};
    ck_assert(!rule_overdue(&entry, (struct naps){0}, NOW + HOUR_MS));
    entry.held_by = GUARD_UNWATCHED;
    ck_assert(!rule_overdue(&entry, (struct naps){0}, NOW + 19 * MINUTE_MS));
    ck_assert(rule_overdue(&entry, (struct naps){0}, NOW + 20 * MINUTE_MS));
    ck_assert(!rule_expired(&entry, NOW + DAY_MS));
}
END_TEST

START_TEST(a_context_is_compacted_once_and_only_on_the_owners_order)
{
    const struct situation full = {.live = true, .needs_compacting = true};
    ck_assert_int_eq(rule_act(&(struct entry){.forced = true}, &full), ACT_COMPACT);
    ck_assert_int_eq(rule_act(&(struct entry){0}, &full), ACT_WAKE);
    ck_assert_int_eq(rule_act(&(struct entry){.forced = true, .unstick.attempt_id = 1}, &full),
                     ACT_WAKE);
}
END_TEST

START_TEST(a_stalled_goal_is_woken_by_its_own_command)
{
    const struct situation stalled = {.live = true, .goal_to_resume = true};
    ck_assert_int_eq(rule_act(&(struct entry){0}, &stalled), ACT_GOAL_WAKE);
}
END_TEST

START_TEST(a_kill_gets_no_more_time_from_a_clock_that_has_gone_back)
{
    ck_assert(attempt_is_overdue(&(struct attempt){.act = ACT_REAP, .started_ms = NOW},
                                 (struct naps){0}, NOW - 1));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("rules", a_resumed_or_cancelled_entry_never_moves_again,
                    only_a_queued_entry_starts_or_is_cancelled,
                    each_ladder_has_its_rungs_and_its_end,
                    only_a_later_reset_starts_the_attempts_afresh,
                    the_ttl_stops_behind_a_limit_and_runs_behind_a_dialog,
                    a_failed_probe_invalidates_nothing, each_change_withdraws_an_entry_by_itself,
                    a_wake_is_settled_only_by_what_its_transcript_shows,
                    a_limit_is_lifted_only_by_a_later_request_to_its_own_model,
                    an_error_reschedules_an_entry_only_if_it_is_news_that_waiting_cures,
                    a_goal_is_delivered_once_it_has_changed,
                    a_hook_that_rejects_another_prompt_has_not_rejected_the_wake,
                    a_limit_is_queued_only_while_resuming_after_limits_is_on,
                    a_death_is_queued_only_if_it_was_the_machines_and_lost_work,
                    an_idle_session_is_opened_unasked_only_if_nothing_speaks_against_it,
                    a_turn_is_interrupted_once_and_only_by_leave,
                    an_interrupt_or_a_compaction_has_failed_only_if_that_can_be_seen,
                    an_entry_is_overdue_after_20_minutes_behind_a_gate,
                    a_context_is_compacted_once_and_only_on_the_owners_order,
                    a_stalled_goal_is_woken_by_its_own_command,
                    a_kill_gets_no_more_time_from_a_clock_that_has_gone_back);
}
