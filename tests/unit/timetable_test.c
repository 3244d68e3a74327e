#include "runtime/cron.h"
#include "runtime/jsonl.h"
#include "runtime/timetable.h"
#include "support/transcripts.h"
#include "support/unit.h"

#include <stdlib.h>
#include <time.h>

#define AT(day, hour, minute) (NOON_MS + (day)*DAY_MS + ((hour)-12) * HOUR_MS + (minute)*MINUTE_MS)
#define NIGHTLY "'recurring':true,'nextFireAt':1773200220000.5,'maxAgeMs':2592000000"

static struct transcript result(const char *value)
{
    return follow(claude_line(
        "user",
        scratch_json(
            "'message':{'content':[{'tool_use_id':'t','type':'tool_result'}]},'toolUseResult':%s,",
            value)));
}

static struct transcript create(const char *id, const char *cron, const char *more)
{
    follow(claude_reply(
        scratch_json("{'type':'tool_use','id':'t','name':'CronCreate','input':{'cron':'%s'}}",
                     cron),
        "'tool_use'"));
    return result(scratch_json("{'id':'%s','humanSchedule':'Often',%s}", id, more));
}

static struct transcript line_at(int64_t ms, const char *more)
{
    return follow(scratch_json("{%s,'timestamp':'%s','sessionId':'s1'}\n", more,
                               clock_format_iso(scratch_arena(), ms)));
}

static struct transcript fire(int64_t ms, const char *id)
{
    return line_at(
        ms, scratch_json("'type':'system','subtype':'scheduled_task_fire','taskId':'%s'", id));
}

static struct transcript list(const char *tasks)
{
    return follow(claude_line(
        "attachment",
        scratch_json("'attachment':{'type':'session_cron_carry','tasks':[%s]},", tasks)));
}

static int64_t missed_ms(struct transcript seen, int64_t now)
{
    return timetable_overdue(scratch_arena(), &seen, "UTC", 0, (struct naps){0}, now).event_ms;
}

START_TEST(cron_expressions_give_their_next_minute)
{
    static const struct {
        const char *cron;
        int64_t next_ms;
    } cases[] = {
        {"* * * * *", AT(0, 12, 1)},
        {"*/15 * * * *", AT(0, 12, 15)},
        {"0 12 * * *", AT(1, 12, 0)},
        {"5,50 9-17/4 * * *", AT(0, 13, 5)},
        {"0 0 * * 7", AT(5, 0, 0)},
        {"30 23 * * 4-5", AT(2, 23, 30)},
        {"0 1 12 * 0", AT(2, 1, 0)},
        {"0 0 1 4 *", AT(22, 0, 0)},
        {"0 0 30 2 *", 0},
        {"60 * * * *", 0},
        {"*/0 * * * *", 0},
        {"* * * *", 0},
        {"* * * * * *", 0},
        {"0 0 * * MON", 0},
        {NULL, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_msg(cron_next(cases[i].cron, NOON_MS) == cases[i].next_ms, "case %zu", i);
    setenv("TZ", "Europe/Berlin", 1);
    tzset();
    ck_assert_int_eq(cron_next("0 0 30 3 *", AT(18, 23, 0)), AT(19, 22, 0));
}
END_TEST

START_TEST(a_recurring_task_keeps_its_delay_until_it_expires_or_is_deleted)
{
    struct transcript seen = create("a", "7 3 * * *", NIGHTLY);
    ck_assert_int_eq(timetable_next(&seen, "UTC", NOON_MS), AT(1, 3, 37));
    ck_assert_int_eq(missed_ms(seen, AT(1, 4, 6)), 0);
    ck_assert_int_eq(missed_ms(seen, AT(1, 4, 7)), AT(1, 3, 37));
    ck_assert(!timetable_overdue(scratch_arena(), &seen, "UTC", AT(1, 4, 0), (struct naps){0},
                                 AT(1, 9, 0))
                   .key);
    seen = fire(AT(1, 3, 37) - 18 * SECOND_MS, "a");
    ck_assert_int_eq(missed_ms(seen, AT(2, 4, 0)), 0);
    ck_assert_int_eq(timetable_next(&seen, "UTC", AT(1, 4, 0)), AT(2, 3, 37));
    ck_assert_int_eq(timetable_next(&seen, "Asia/Tokyo", AT(1, 4, 0)), AT(2, 3, 37));
    ck_assert(timetable_has_task(&seen, "UTC", AT(29, 12, 0)));
    ck_assert(!timetable_has_task(&seen, "UTC", AT(31, 12, 0)) &&
              !timetable_next(&seen, "UTC", AT(31, 12, 0)));
    ck_assert_int_eq(result("{'id':'b'}").tasks.count, 1);
    ck_assert_int_eq(result("{'id':'a','title':'a ticket'}").tasks.count, 1);
    ck_assert_int_eq(result("{'id':'a'}").tasks.count, 0);
    conclude();
}
END_TEST

START_TEST(an_older_version_states_no_time_and_no_age)
{
    struct transcript seen = create("a", "7 3 * * *", "'recurring':true");
    ck_assert_int_eq(timetable_next(&seen, "Asia/Tokyo", NOON_MS), AT(0, 18, 7));
    ck_assert(!missed_ms(seen, AT(1, 4, 6)) && missed_ms(seen, AT(1, 4, 7)));
    ck_assert(timetable_has_task(&seen, "UTC", AT(6, 12, 0)) &&
              !timetable_has_task(&seen, "UTC", AT(8, 12, 0)));
    conclude();
}
END_TEST

START_TEST(a_single_task_runs_once_and_a_shared_one_is_never_overdue)
{
    struct transcript seen =
        create("a", "0 14 * * *", "'recurring':false,'nextFireAt':1773151200000");
    ck_assert(timetable_has_task(&seen, "UTC", AT(0, 14, 29)) && missed_ms(seen, AT(0, 14, 30)));
    ck_assert_int_eq(fire(AT(0, 14, 0), "a").tasks.count, 0);
    conclude();
    seen = create("a", "7 3 * * *", NIGHTLY ",'durable':true");
    ck_assert(timetable_has_task(&seen, "UTC", AT(3, 0, 0)) && !missed_ms(seen, AT(3, 0, 0)));
}
END_TEST

START_TEST(a_wakeup_ends_with_its_run_with_escape_and_with_exit)
{
    static const char due[] = "{'scheduledFor':1773151200000}";
    create("a", "7 3 * * *", NIGHTLY);
    result(due);
    ck_assert(fire(AT(0, 14, 0), "a").wakeup_ms && follow(claude_prompt()).wakeup_ms);
    ck_assert(!fire(AT(0, 14, 0) - 18 * SECOND_MS, "other").wakeup_ms);
    result(due);
    ck_assert(
        !line_at(AT(0, 13, 59), "'type':'user','isMeta':true,'promptSource':'system'").wakeup_ms);
    result(due);
    ck_assert(follow(claude_line("attachment", "'attachment':{'type':'session_cron_carry','tasks':["
                                               "],'wakeup':{'scheduledFor':1773151200000}},"))
                  .wakeup_ms);
    ck_assert(!list("").wakeup_ms);
    result(due);
    ck_assert(!follow(claude_user("<command-name>/exit</command-name>", "")).wakeup_ms);
    conclude();
}
END_TEST

START_TEST(the_clients_own_list_is_the_whole_truth)
{
    create("a", "7 3 * * *", NIGHTLY);
    create("b", "0 13 * * *", "'recurring':true");
    struct transcript seen =
        list("{'id':'a','cron':'7 3 * * *','recurring':true},"
             "{'id':'c','cron':'0 9 * * *','createdAt':1773144000000,'recurring':true}");
    ck_assert_int_eq(timetable_next(&seen, "UTC", NOON_MS), AT(1, 3, 37));
    ck_assert_int_eq(timetable_next(&seen, "UTC", AT(1, 4, 0)), AT(1, 9, 0));
    conclude();
}
END_TEST

START_TEST(a_task_is_found_far_before_the_tail)
{
    follow(claude_prompt());
    create("a", "7 3 * * *", NIGHTLY);
    create("b", "0 13 * * *", "'recurring':true");
    result("{'id':'b'}");
    const char *filler = claude_user(text_format(scratch_arena(), "%0*d", 512 * 1024, 0), "");
    for (int i = 0; i < 10; i++)
        scratch_append(TRANSCRIPT, filler);
    scratch_append(TRANSCRIPT, claude_prompt());
    struct transcript seen = first_sight(scratch_append(TRANSCRIPT, claude_answer()));
    ck_assert_int_eq(timetable_next(&seen, "UTC", NOON_MS), AT(1, 3, 37));
    ck_assert_int_eq(timetable_next(&seen, "UTC", AT(1, 4, 0)), AT(2, 3, 37));
    ck_assert(seen.turn == TURN_IDLE && seen.offset == seen.size);

    /* Further back than a first sight goes, it takes a second look. */
    for (int i = 0; i < 30; i++)
        scratch_append(TRANSCRIPT, filler);
    scratch_append(TRANSCRIPT, claude_prompt());
    seen = first_sight(scratch_append(TRANSCRIPT, claude_answer()));
    ck_assert(transcript_read(scratch_arena(), scratch_path(TRANSCRIPT), &seen, NULL,
                              &(struct error){0}));
    ck_assert_int_eq(timetable_next(&seen, "UTC", NOON_MS), AT(1, 3, 37));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("timetable", cron_expressions_give_their_next_minute,
                    a_recurring_task_keeps_its_delay_until_it_expires_or_is_deleted,
                    an_older_version_states_no_time_and_no_age,
                    a_single_task_runs_once_and_a_shared_one_is_never_overdue,
                    a_wakeup_ends_with_its_run_with_escape_and_with_exit,
                    the_clients_own_list_is_the_whole_truth, a_task_is_found_far_before_the_tail);
}
