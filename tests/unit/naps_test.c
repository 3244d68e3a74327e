/* Waking time: how a sleep is found, and that it counts towards no span. */
#include "base/clock.h"
#include "base/naps.h"
#include "incident/rules.h"
#include "session/machine.h"
#include "support/unit.h"

#define AT(minutes) (INT64_C(1800000000000) + (minutes)*MINUTE_MS)

static struct nap two[] = {{AT(10), AT(70)}, {AT(80), AT(500)}};
static const struct naps naps = {two, COUNT_OF(two)};

START_TEST(a_span_is_put_off_by_each_sleep_within_it_and_by_no_other)
{
    ck_assert_int_eq(awake_for(naps, AT(0), 10 * MINUTE_MS), AT(10));
    ck_assert_int_eq(awake_for(naps, AT(0), 15 * MINUTE_MS), AT(75));
    ck_assert_int_eq(awake_for(naps, AT(0), 30 * MINUTE_MS), AT(510));
    ck_assert_int_eq(awake_for(naps, AT(40), 5 * MINUTE_MS), AT(75));
    ck_assert_int_eq(awake_for(naps, AT(500), 5 * MINUTE_MS), AT(505));
}
END_TEST

static int64_t minutes_asleep(struct reading reading)
{
    struct machine last = {.swept_ms = AT(0), .boot_id = "a", .booted_ms = AT(-60)};
    struct nap nap = machine_nap(&last, &reading, AT(120));
    ck_assert(!nap.until_ms || nap.until_ms == AT(120));
    return (nap.until_ms - nap.from_ms) / MINUTE_MS;
}

START_TEST(a_suspend_a_paused_guest_and_a_night_switched_off_are_sleep)
{
    ck_assert_int_eq(minutes_asleep((struct reading){.booted_ms = AT(-60), .slept_ms = HOUR_MS}),
                     60);
    ck_assert_int_eq(minutes_asleep((struct reading){.booted_ms = AT(30)}), 90);
    ck_assert_int_eq(minutes_asleep((struct reading){.boot_id = "b", .uptime_ms = HOUR_MS}), 60);
    ck_assert_int_eq(minutes_asleep((struct reading){.slept_ms = DAY_MS}), 120);
}
END_TEST

START_TEST(ticks_that_did_not_run_are_not)
{
    ck_assert_int_eq(minutes_asleep((struct reading){.booted_ms = AT(-60) + SECOND_MS}), 0);
    ck_assert_int_eq(minutes_asleep((struct reading){.boot_id = "b", .uptime_ms = DAY_MS}), 0);
}
END_TEST

START_TEST(no_attempt_or_hold_is_overdue_for_a_sleep)
{
    struct attempt wake = {.act = ACT_WAKE, .started_ms = AT(9)};
    ck_assert(!attempt_is_overdue(&wake, naps, AT(70)));
    ck_assert(attempt_is_overdue(&wake, naps, AT(71)));
    struct effect effect = {.may_be_late = true, .naps = naps};
    ck_assert_int_eq(settlement_of(&wake, &effect, AT(518)), SETTLE_WAIT);
    ck_assert_int_eq(settlement_of(&wake, &effect, AT(519)), SETTLE_MISSING);
    wake.delivered_ms = AT(9);
    effect.arrived = effect.live = true;
    ck_assert_int_eq(settlement_of(&wake, &effect, AT(78)), SETTLE_WAIT);
    ck_assert_int_eq(settlement_of(&wake, &effect, AT(79)), SETTLE_SILENT);
    struct entry held = {.held_by = GUARD_UNSETTLED, .due_ms = AT(200)};
    ck_assert(!rule_overdue(&held, naps, AT(519)));
    ck_assert(rule_overdue(&held, naps, AT(520)));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("naps", a_span_is_put_off_by_each_sleep_within_it_and_by_no_other,
                    a_suspend_a_paused_guest_and_a_night_switched_off_are_sleep,
                    ticks_that_did_not_run_are_not, no_attempt_or_hold_is_overdue_for_a_sleep);
}
