/* The turns of move_of() that last too short a time for a message to show them. */
#include "base/clock.h"
#include "incident/move.h"
#include "support/unit.h"

#define NOW INT64_C(1784160000000)

static struct arena arena;

static struct config armed(void)
{
    struct config config = config_defaults(&arena);
    config.resume_queue.dry_run = false;
    return config;
}

static struct standing stopped(const struct session *session, const struct entry *entry)
{
    struct standing it = {.session = session, .entry = entry, .swept_ms = NOW, .watched = true};
    it.incident.troubles[STEP_ERROR] =
        (struct trouble){.key = "k", .type = "server_error", .remedy = REMEDY_RETRY};
    return it;
}

static enum move_reason reason_of(struct standing it)
{
    struct config config = armed();
    return move_of(&it, &config, NOW).reason;
}

START_TEST(an_entry_that_waits_for_its_time_or_its_turn_is_not_held_up)
{
    const struct session mute = {.alive = true, .state = SESSION_MUTE};
    struct entry entry = {.held_by = GUARD_DRAFT, .hold_reported = true, .due_ms = NOW};
    ck_assert_int_eq(reason_of(stopped(&mute, &entry)), MOVE_HELD);
    entry.due_ms = NOW + 1;
    ck_assert_int_eq(reason_of(stopped(&mute, &entry)), MOVE_QUEUED);
    entry.due_ms = NOW;
    entry.held_by = GUARD_QUOTA;
    ck_assert_int_eq(reason_of(stopped(&mute, &entry)), MOVE_QUEUED);
}
END_TEST

START_TEST(a_session_in_a_fresh_turn_is_left_to_answer)
{
    struct session session = {.alive = true, .state = SESSION_WORKING, .transcript.line_ms = NOW};
    ck_assert_int_eq(reason_of(stopped(&session, NULL)), MOVE_GOING_ON);
    session.transcript.line_ms = NOW - HOUR_MS;
    ck_assert_int_ne(reason_of(stopped(&session, NULL)), MOVE_GOING_ON);
    session.transcript.line_ms = NOW;
    session.alive = false;
    ck_assert_int_ne(reason_of(stopped(&session, NULL)), MOVE_GOING_ON);
}
END_TEST

START_TEST(an_answer_that_no_sweep_has_seen_yet_is_not_the_owners_move)
{
    const struct session mute = {.alive = true, .state = SESSION_MUTE};
    const struct entry entry = {.status = STATUS_RESUMED, .finished_ms = NOW};
    ck_assert_int_eq(reason_of(stopped(&mute, &entry)), MOVE_GOING_ON);
}
END_TEST

START_TEST(a_give_up_is_told_though_the_session_looks_busy_or_is_back)
{
    struct session session = {.alive = true, .state = SESSION_WORKING, .transcript.line_ms = NOW};
    struct entry entry = {
        .status = STATUS_GAVE_UP, .drop_reason = DROP_NOT_INTERRUPTED, .finished_ms = NOW};
    ck_assert_int_eq(reason_of(stopped(&session, &entry)), MOVE_GAVE_UP);
    session.state = SESSION_IDLE;
    entry.drop_reason = DROP_REJECTED;
    struct standing it = stopped(&session, &entry);
    it.incident.back_ms = NOW;
    ck_assert_int_eq(reason_of(it), MOVE_GAVE_UP);
}
END_TEST

START_TEST(only_a_turn_after_the_rejected_one_holds_back_the_news_of_a_rejection)
{
    struct session session = {.alive = true, .state = SESSION_WORKING, .transcript.line_ms = NOW};
    const struct entry entry = {
        .status = STATUS_GAVE_UP, .drop_reason = DROP_REJECTED, .finished_ms = NOW};
    struct standing it = stopped(&session, &entry);
    ck_assert_int_eq(reason_of(it), MOVE_GAVE_UP);
    it.wake = &(struct attempt){.before.rejection_ms = NOW - HOUR_MS};
    session.transcript.rejection.at_ms = NOW - HOUR_MS;
    ck_assert_int_eq(reason_of(it), MOVE_GAVE_UP);
    session.transcript.rejection.at_ms = NOW;
    ck_assert_int_eq(reason_of(it), MOVE_GOING_ON);
    session.state = SESSION_WAITING;
    ck_assert_int_eq(reason_of(it), MOVE_GAVE_UP);
}
END_TEST

START_TEST(a_tidy_exit_waits_to_see_whether_the_machine_is_shutting_down)
{
    struct session session = {.death = DEATH_ENDED, .loss = {.tidy = true, .alive_ms = NOW}};
    ck_assert_int_eq(reason_of(stopped(&session, NULL)), MOVE_MAYBE_SHUTDOWN);
    session.loss.alive_ms = NOW - 3 * MINUTE_MS;
    ck_assert_int_ne(reason_of(stopped(&session, NULL)), MOVE_MAYBE_SHUTDOWN);
}
END_TEST

START_TEST(an_unarmed_rouse_promises_no_time_and_offers_no_requeue)
{
    struct config config = armed();
    const struct session gone = {.death = DEATH_REBOOT};
    const struct entry entry = {
        .status = STATUS_GAVE_UP, .drop_reason = DROP_EXPIRED, .finished_ms = NOW};
    struct standing it = stopped(&gone, &entry);
    struct standing waiting = {.turn_ms = NOW, .move.reason = MOVE_CLIENT_WAITS};
    ck_assert_int_eq(move_of(&it, &config, NOW).help, HELP_REQUEUE);
    ck_assert_int_eq(promised_ms(&waiting, &config), NOW);
    config.resume_queue.dry_run = true;
    ck_assert_int_eq(move_of(&it, &config, NOW).help, HELP_RESUME_BY_HAND);
    ck_assert_int_eq(promised_ms(&waiting, &config), 0);
}
END_TEST

START_TEST(nothing_is_promised_or_offered_across_a_gap)
{
    struct config config = armed();
    struct session session = {.alive = true, .state = SESSION_MUTE};
    struct entry entry = {.due_ms = NOW + 1};
    struct standing it = stopped(&session, &entry);
    session.reach.live = gaps_all(gap_of(GAP_NO_PANE));
    ck_assert_int_eq(reason_of(it), MOVE_QUEUED);
    entry.unstick.may_interrupt = true;
    ck_assert_int_eq(reason_of(it), MOVE_CANNOT);
    entry.unstick.may_interrupt = false;
    it.incident.troubles[STEP_GOAL] = it.incident.troubles[STEP_ERROR];
    ck_assert_int_eq(reason_of(it), MOVE_CANNOT);
    it.turn_ms = NOW;
    it.move.reason = MOVE_CLIENT_WAITS;
    ck_assert_int_eq(promised_ms(&it, &config), 0);

    it = stopped(&session, NULL);
    ck_assert_int_eq(move_of(&it, &config, NOW).help, HELP_WAKE);
    session.reach.wake = gap_of(GAP_NO_PANE);
    ck_assert_int_eq(move_of(&it, &config, NOW).help, HELP_VISIT);
}
END_TEST

START_TEST(a_credential_that_tmux_may_still_have_rules_out_a_restart_only_after_a_reboot)
{
    struct session session = {.death = DEATH_OUT_OF_MEMORY,
                              .reach.restart = gap_of(GAP_CREDENTIAL)};
    const struct entry entry = {.launch = true};
    ck_assert_int_eq(reason_of(stopped(&session, &entry)), MOVE_QUEUED);
    session.loss.rebooted = true;
    ck_assert_int_eq(reason_of(stopped(&session, &entry)), MOVE_CANNOT);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("move", an_entry_that_waits_for_its_time_or_its_turn_is_not_held_up,
                    a_session_in_a_fresh_turn_is_left_to_answer,
                    nothing_is_promised_or_offered_across_a_gap,
                    a_credential_that_tmux_may_still_have_rules_out_a_restart_only_after_a_reboot,
                    an_answer_that_no_sweep_has_seen_yet_is_not_the_owners_move,
                    a_give_up_is_told_though_the_session_looks_busy_or_is_back,
                    only_a_turn_after_the_rejected_one_holds_back_the_news_of_a_rejection,
                    a_tidy_exit_waits_to_see_whether_the_machine_is_shutting_down,
                    an_unarmed_rouse_promises_no_time_and_offers_no_requeue);
}
