/* Whose doing a death was. */
#include "base/clock.h"
#include "session/death.h"
#include "session/evidence.h"
#include "support/unit.h"

#define NOW INT64_C(1784160000000)
#define LAST (NOW - 20 * SECOND_MS)

struct death_facts {
    struct death_signs signs;
    bool pane_remains, rebooted, exited;
    int64_t alive_ms, oom_rose_ms, keyboard_ms;
    struct killers killers;
};

static enum death judge(struct death_facts facts)
{
    struct machine last = {.swept_ms = LAST, .swept_real_ms = LAST, .pressure = PRESSURE_CRITICAL};
    struct machine next = {.swept_ms = NOW,
                           .pressure = PRESSURE_CRITICAL,
                           .oom_rose_ms = facts.oom_rose_ms,
                           .keyboard_ms = facts.keyboard_ms,
                           .rebooted = facts.rebooted,
                           .killers = facts.killers};
    struct loss loss = loss_note((struct loss){.alive_ms = facts.alive_ms}, &last, &next);
    loss.by_owner = facts.exited;
    loss.pane_remains = facts.pane_remains;
    return death_judge(&loss, facts.signs);
}

#define KILLED .signs.exit_sign = EXIT_SIGN_KILLED
#define EXPECT(death, ...) ck_assert_int_eq(judge((struct death_facts){__VA_ARGS__}), death)

START_TEST(short_memory_alone_proves_nothing)
{
    for (enum exit_sign sign = EXIT_SIGN_CLEAN; sign <= EXIT_SIGN_UNKNOWN; sign++) {
        EXPECT(DEATH_ENDED, .signs.exit_sign = sign);
        EXPECT(DEATH_ENDED, .signs.exit_sign = sign, .pane_remains = true);
    }
}
END_TEST

START_TEST(the_kernels_count_explains_an_abrupt_end)
{
    EXPECT(DEATH_OUT_OF_MEMORY, KILLED, .oom_rose_ms = NOW);
    EXPECT(DEATH_OUT_OF_MEMORY, KILLED, .oom_rose_ms = LAST);
    EXPECT(DEATH_ENDED, KILLED, .oom_rose_ms = NOW - HOUR_MS);
    EXPECT(DEATH_ENDED, .signs.exit_sign = EXIT_SIGN_CLEAN, .oom_rose_ms = NOW);
    EXPECT(DEATH_OUT_OF_MEMORY, .signs.exit_sign = EXIT_SIGN_AMBIGUOUS, .oom_rose_ms = LAST);
    EXPECT(DEATH_OUT_OF_MEMORY, .signs.exit_sign = EXIT_SIGN_UNKNOWN, .oom_rose_ms = NOW);
    EXPECT(DEATH_ENDED, .signs.exit_sign = EXIT_SIGN_UNKNOWN, .oom_rose_ms = LAST);
}
END_TEST

START_TEST(the_journal_explains_any_end_but_the_owners)
{
    EXPECT(DEATH_OUT_OF_MEMORY, .signs.mention = MENTION_ENDED, .pane_remains = true,
           .keyboard_ms = NOW);
    EXPECT(DEATH_ENDED, .signs.mention = MENTION_ENDED, .exited = true);
    EXPECT(DEATH_OUT_OF_MEMORY, .signs.mention = MENTION_KILL_IN_PANE);
    EXPECT(DEATH_ENDED, .signs.mention = MENTION_KILL_IN_PANE, .pane_remains = true);
}
END_TEST

START_TEST(a_killer_that_runs_explains_an_end_of_its_own_kind_with_nobody_there)
{
    EXPECT(DEATH_OUT_OF_MEMORY, .killers.of_processes = true, .keyboard_ms = LAST - 6 * MINUTE_MS);
    EXPECT(DEATH_ENDED, .killers.of_processes = true, .keyboard_ms = LAST - 5 * MINUTE_MS);
    EXPECT(DEATH_ENDED, .killers.of_processes = true, .signs.finished = true);
    EXPECT(DEATH_OUT_OF_MEMORY, KILLED, .killers.of_units = true);
    EXPECT(DEATH_ENDED, KILLED, .killers.of_units = true, .keyboard_ms = NOW);
    EXPECT(DEATH_ENDED, KILLED, .killers.of_units = true, .pane_remains = true);
    EXPECT(DEATH_ENDED, .signs.exit_sign = EXIT_SIGN_CLEAN, .killers.of_units = true);
}
END_TEST

START_TEST(a_first_process_younger_than_the_last_sweep_is_a_reboot)
{
    struct machine last = {.boot_id = "a", .uptime_ms = 5000};
    ck_assert(machine_rebooted(&last, &(struct reading){.boot_id = "a", .first_process_ms = 5001}));
    ck_assert(
        !machine_rebooted(&last, &(struct reading){.boot_id = "a", .first_process_ms = 5000}));
    last.uptime_ms = 0;
    ck_assert(
        !machine_rebooted(&last, &(struct reading){.boot_id = "a", .first_process_ms = 5001}));
}
END_TEST

START_TEST(a_reboot_takes_only_what_was_alive_at_the_end)
{
    struct death_facts facts = {.rebooted = true, .alive_ms = LAST - 2 * MINUTE_MS};
    ck_assert_int_eq(judge(facts), DEATH_REBOOT);
    facts.alive_ms--;
    ck_assert_int_eq(judge(facts), DEATH_ENDED);
    facts = (struct death_facts){.rebooted = true, .exited = true};
    ck_assert_int_eq(judge(facts), DEATH_ENDED);
}
END_TEST

START_TEST(a_cleared_or_exited_conversation_has_lost_no_work)
{
    const struct transcript open = {.turn = TURN_WORKING}, exited = {.exited = true};
    const int64_t work = EVIDENCE_OPEN_TURN;
    ck_assert_int_eq(judge((struct death_facts){.signs.replaced = true, .oom_rose_ms = NOW}),
                     DEATH_REPLACED);
    ck_assert_int_eq(death_evidence(&open, work, &open, work, DEATH_OUT_OF_MEMORY), work);
    ck_assert_int_eq(death_evidence(&open, work, &open, work, DEATH_REPLACED), 0);
    ck_assert_int_eq(death_evidence(&exited, work, &exited, work, DEATH_ENDED), 0);
}
END_TEST

START_TEST(only_a_tidy_and_recent_end_may_be_a_shutdown)
{
    struct loss loss = {.tidy = true, .alive_ms = LAST};
    ck_assert(death_may_be_shutdown(DEATH_ENDED, &loss, NOW));
    ck_assert(!death_may_be_shutdown(DEATH_OUT_OF_MEMORY, &loss, NOW));
    ck_assert(!death_may_be_shutdown(DEATH_ENDED, &loss, NOW - HOUR_MS));
    loss.rebooted = true;
    ck_assert(!death_may_be_shutdown(DEATH_ENDED, &loss, NOW));
}
END_TEST

START_TEST(a_turn_that_ended_before_the_death_is_no_lost_work)
{
    const struct transcript open = {.turn = TURN_WORKING}, ended = {.turn = TURN_IDLE},
                            later = {.turn = TURN_WORKING, .line_ms = NOW};
    const int64_t turn = EVIDENCE_OPEN_TURN, message = EVIDENCE_RECENT_MESSAGE;
    ck_assert_int_eq(death_evidence(&open, turn, &ended, message, DEATH_REBOOT), message);
    ck_assert_int_eq(death_evidence(&open, turn, &ended, message, DEATH_ENDED), 0);
    ck_assert_int_eq(death_evidence(&open, turn, &later, message, DEATH_ENDED), turn | message);
}
END_TEST

START_TEST(a_daemon_is_blamed_only_for_a_window_that_it_left_waiting)
{
    EXPECT(DEATH_DAEMON, .signs.orphaned = true);
    EXPECT(DEATH_ENDED, .signs.orphaned = true, .exited = true);
}
END_TEST

START_TEST(a_reboot_outweighs_the_conversation_that_now_has_its_pid)
{
    EXPECT(DEATH_REBOOT, .signs.replaced = true, .rebooted = true);
}
END_TEST

START_TEST(the_first_sweep_of_all_has_seen_no_kill)
{
    struct loss loss =
        loss_note((struct loss){0}, &(struct machine){0}, &(struct machine){.swept_ms = NOW});
    ck_assert_int_eq(loss.alive_ms, NOW);
    ck_assert(!loss.oom_count_rose);
}
END_TEST

static bool spans_a_reboot(int64_t alive_ms, int64_t now)
{
    return loss_note((struct loss){.alive_ms = alive_ms}, &(struct machine){.swept_ms = LAST},
                     &(struct machine){.swept_ms = now, .rebooted = true})
        .rebooted;
}

START_TEST(an_end_well_before_a_reboot_is_judged_by_its_own_signs)
{
    ck_assert(!spans_a_reboot(LAST - HOUR_MS, NOW));
    ck_assert(spans_a_reboot(LAST - MINUTE_MS, NOW));
    ck_assert(spans_a_reboot(0, NOW + 2 * DAY_MS));
}
END_TEST

struct reading_of_remains {
    struct loss loss;
    struct death_signs signs;
};

static struct reading_of_remains read_remains(struct remains remains)
{
    struct reading_of_remains it = {0};
    it.signs = death_read_remains(&it.loss, remains);
    return it;
}

#define READ(...) read_remains((struct remains){__VA_ARGS__})
#define LEFT(sign) .exit_sign = EXIT_SIGN_##sign

START_TEST(a_process_that_lives_on_was_asked_to_go)
{
    ck_assert_int_eq(READ(LEFT(KILLED)).signs.exit_sign, EXIT_SIGN_KILLED);
    ck_assert_int_eq(READ(LEFT(UNKNOWN)).signs.exit_sign, EXIT_SIGN_UNKNOWN);
    ck_assert_int_eq(READ(LEFT(KILLED), .process_exists = true).signs.exit_sign, EXIT_SIGN_CLEAN);
    ck_assert(READ(LEFT(AMBIGUOUS)).loss.tidy && !READ(LEFT(KILLED)).loss.tidy);
}
END_TEST

START_TEST(an_end_is_the_owners_by_its_command_or_if_tidy_as_they_typed)
{
    ck_assert(READ(LEFT(KILLED), .exit_recorded = true).loss.by_owner);
    ck_assert(READ(LEFT(CLEAN), .owner_in_pane = true).loss.by_owner);
    ck_assert(!READ(LEFT(CLEAN)).loss.by_owner);
    ck_assert(!READ(LEFT(KILLED), .owner_in_pane = true).loss.by_owner);
}
END_TEST

static bool is_closing(struct loss loss, struct killers killers, struct remains remains)
{
    struct death_signs signs = death_read_remains(&loss, remains);
    return death_is_owners_closing(&loss, signs, killers);
}

START_TEST(keys_elsewhere_count_only_for_a_tidy_end_that_nothing_else_explains)
{
    struct remains typed = {LEFT(CLEAN), .owner_at_keyboard = true}, other = typed;
    struct loss plain = {0};
    struct killers none = {0};
    ck_assert(is_closing(plain, none, typed));
    ck_assert(!is_closing(plain, none, (struct remains){LEFT(CLEAN)}));
    ck_assert(!is_closing((struct loss){.oom_count_rose = true}, none, typed));
    ck_assert(!is_closing((struct loss){.journal_failed = true}, none, typed));
    ck_assert(!is_closing(plain, (struct killers){.of_processes = true}, typed));
    other.exit_sign = EXIT_SIGN_AMBIGUOUS;
    ck_assert(!is_closing(plain, none, other));
    other = typed;
    other.process_exists = true;
    ck_assert(!is_closing(plain, none, other));
    struct death_signs named = {.owner_at_keyboard = true, .mention = MENTION_ENDED};
    ck_assert(!death_is_owners_closing(&plain, named, none));
}
END_TEST

START_TEST(each_other_remain_is_a_sign_by_itself)
{
    struct reading_of_remains none = READ(LEFT(KILLED));
    ck_assert(!none.signs.finished && !none.signs.replaced && !none.signs.orphaned);
    ck_assert(!none.loss.pane_remains);
    ck_assert(READ(.process_exists = true).signs.finished);
    ck_assert(READ(.job_was_over = true).signs.finished);
    ck_assert(READ(.replaced = true).signs.replaced);
    ck_assert(READ(.orphaned = true).signs.orphaned);
    ck_assert(READ(.pane_runs = true).loss.pane_remains);
}
END_TEST

START_TEST(the_journal_is_asked_only_where_it_could_change_the_verdict)
{
    const struct death_signs killed = {.exit_sign = EXIT_SIGN_KILLED};
    ck_assert(death_awaits_journal(&(struct loss){0}, killed));
    ck_assert(!death_awaits_journal(&(struct loss){.oom_count_rose = true}, killed));
    ck_assert(!death_awaits_journal(&(struct loss){.by_owner = true}, killed));
    ck_assert(!death_awaits_journal(&(struct loss){.rebooted = true}, killed));
    ck_assert(!death_awaits_journal(&(struct loss){0}, (struct death_signs){.finished = true}));
}
END_TEST

START_TEST(a_journal_that_failed_is_tried_again_for_ten_minutes)
{
    const struct loss loss = {.alive_ms = LAST, .journal_failed = true};
    ck_assert(death_may_ask_again(DEATH_ENDED, &loss, LAST + 10 * MINUTE_MS));
    ck_assert(!death_may_ask_again(DEATH_ENDED, &loss, LAST + 10 * MINUTE_MS + 1));
    ck_assert(!death_may_ask_again(DEATH_REBOOT, &loss, NOW));
    ck_assert(!death_may_ask_again(DEATH_ENDED, &(struct loss){.alive_ms = LAST}, NOW));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("death", short_memory_alone_proves_nothing,
                    the_kernels_count_explains_an_abrupt_end,
                    the_journal_explains_any_end_but_the_owners,
                    a_killer_that_runs_explains_an_end_of_its_own_kind_with_nobody_there,
                    a_first_process_younger_than_the_last_sweep_is_a_reboot,
                    a_reboot_takes_only_what_was_alive_at_the_end,
                    a_cleared_or_exited_conversation_has_lost_no_work,
                    only_a_tidy_and_recent_end_may_be_a_shutdown,
                    a_turn_that_ended_before_the_death_is_no_lost_work,
                    a_daemon_is_blamed_only_for_a_window_that_it_left_waiting,
                    a_reboot_outweighs_the_conversation_that_now_has_its_pid,
                    the_first_sweep_of_all_has_seen_no_kill,
                    an_end_well_before_a_reboot_is_judged_by_its_own_signs,
                    a_process_that_lives_on_was_asked_to_go,
                    an_end_is_the_owners_by_its_command_or_if_tidy_as_they_typed,
                    keys_elsewhere_count_only_for_a_tidy_end_that_nothing_else_explains,
                    each_other_remain_is_a_sign_by_itself,
                    the_journal_is_asked_only_where_it_could_change_the_verdict,
                    a_journal_that_failed_is_tried_again_for_ten_minutes);
}
