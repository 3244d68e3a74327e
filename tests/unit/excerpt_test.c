/* A screen, as a chat shows it. */
#include "view/excerpt.h"

#include "support/scratch.h"
#include "support/unit.h"

static const char *shown(const char *screen)
{
    return excerpt_of_screen(scratch_arena(), screen, 130);
}

START_TEST(each_long_run_is_shortened_by_itself)
{
    ck_assert_str_eq(shown("a────────────────────b"), "a────────────b");
    ck_assert_str_eq(shown("a                    b"), "a            b");
    ck_assert_str_eq(shown("a               ━━━━━━━━━━━━━━━b"), "a            ━━━━━━━━━━━━b");
}
END_TEST

START_TEST(short_runs_and_other_letters_stay)
{
    static const char *const rows[] = {"a   b", "a   bcdefg─h", "─ ─━╌ é", "aaaaaaaaaaaaaaaaaaaaa"};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        ck_assert_str_eq(shown(rows[i]), rows[i]);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("excerpt", each_long_run_is_shortened_by_itself,
                    short_runs_and_other_letters_stay);
}
