/* What shows that a session is in the middle of something. */
#include "base/clock.h"
#include "session/evidence.h"
#include "support/unit.h"

#define NOW INT64_C(1784160000000)

#define LINES(...) .transcript = (&(struct transcript){.line_ms = NOW, __VA_ARGS__})
#define NO_LINES .transcript = (&(struct transcript){.line_ms = NOW})
#define EXPECT(evidence, ...) \
    ck_assert_int_eq(evidence_gather(&(struct signs){__VA_ARGS__}, NOW), evidence)

START_TEST(each_sign_counts_by_itself)
{
    EXPECT(0, NO_LINES);
    EXPECT(EVIDENCE_OPEN_TURN, NO_LINES, .turn = TURN_WORKING);
    EXPECT(EVIDENCE_AUTONOMOUS, NO_LINES, .goal_active = true);
    EXPECT(EVIDENCE_AUTONOMOUS, NO_LINES, .status = LIVE_BACKGROUND);
    EXPECT(EVIDENCE_AUTONOMOUS, LINES(.background_tasks.count = 1));
    EXPECT(EVIDENCE_AUTONOMOUS, LINES(.wakeup_ms = NOW + HOUR_MS));
    EXPECT(EVIDENCE_SUBAGENT, NO_LINES, .subagent_working = true);
    EXPECT(EVIDENCE_SUBAGENT, LINES(.subagents = 1));
    EXPECT(EVIDENCE_INJECTION, LINES(.queued_inputs = 1));
    EXPECT(EVIDENCE_RECENT_MESSAGE, LINES(.prompt_ms = NOW - 29 * MINUTE_MS));
    EXPECT(0, LINES(.prompt_ms = NOW - 30 * MINUTE_MS));
    EXPECT(EVIDENCE_PROCESS, NO_LINES, .children_busy = true);
    EXPECT(EVIDENCE_SCHEDULE, NO_LINES, .has_task = true);
}
END_TEST

START_TEST(a_client_that_says_it_is_idle_has_no_background_work)
{
    EXPECT(0, LINES(.background_tasks.count = 1), .status = LIVE_IDLE);
    EXPECT(0, LINES(.subagents = 1), .status = LIVE_IDLE);
}
END_TEST

START_TEST(a_todo_list_is_work_unless_the_owner_interrupted_it)
{
    EXPECT(EVIDENCE_COMMITMENT, LINES(.todos.open = 1));
    EXPECT(0, LINES(.todos.open = 1), .turn = TURN_INTERRUPTED);
}
END_TEST

START_TEST(what_rests_on_the_transcript_lapses_after_eight_hours)
{
    struct transcript transcript = {.line_ms = NOW - 8 * HOUR_MS};
    EXPECT(0, .transcript = &transcript, .turn = TURN_WORKING);
    EXPECT(EVIDENCE_AUTONOMOUS, .transcript = &transcript, .status = LIVE_BACKGROUND);
    transcript.line_ms++;
    EXPECT(EVIDENCE_OPEN_TURN, .transcript = &transcript, .turn = TURN_WORKING);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("evidence", each_sign_counts_by_itself,
                    a_client_that_says_it_is_idle_has_no_background_work,
                    a_todo_list_is_work_unless_the_owner_interrupted_it,
                    what_rests_on_the_transcript_lapses_after_eight_hours);
}
