/* Starting a job from inside a session. tests/scenarios/hook.bats looks at what it inherits. */
#include "host/detach.h"
#include "support/scratch.h"
#include "support/unit.h"

#include <sys/prctl.h>

static struct detached job_like_us(void)
{
    struct arena *arena = scratch_arena();
    return (struct detached){.argv = STRINGS(arena, "/bin/true"),
                             .like = surroundings_of_self(arena)};
}

START_TEST(a_job_is_started_only_under_the_restraints_that_it_asks_for)
{
    struct detached job = job_like_us();
    ck_assert(detach(scratch_arena(), &job));
    job.like.restraints = "others";
    ck_assert(!detach(scratch_arena(), &job));
    job.like.restraints = NULL;
    ck_assert(!detach(scratch_arena(), &job));
}
END_TEST

START_TEST(giving_up_privileges_is_a_restraint)
{
    struct detached job = job_like_us();
    bool had_none = prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1;
    ck_assert_int_eq(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ck_assert_int_eq(detach(scratch_arena(), &job), had_none);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("detach", a_job_is_started_only_under_the_restraints_that_it_asks_for,
                    giving_up_privileges_is_a_restraint);
}
