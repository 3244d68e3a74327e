/* Commands that are left in the background on purpose, beside those that a session waits for. */
#include "support/scratch.h"
#include "support/unit.h"
#include "watch/lasting.h"

static void expect(enum program_purpose purpose, const char *const *commands)
{
    struct arena *arena = scratch_arena();
    for (; *commands; commands++)
        ck_assert_msg(purpose_of_program(arena, text_split(arena, *commands, ' ')) == purpose, "%s",
                      *commands);
}

#define EXPECT(purpose, ...) expect(purpose, (const char *const[]){__VA_ARGS__, NULL})

START_TEST(followers_workers_and_watchers_are_known_by_name)
{
    EXPECT(PURPOSE_SERVES, "tail -f app.log", "/usr/bin/tail -n 0 -F a.log", "journalctl -fu shop",
           "docker compose logs --follow", "kubectl logs -f web", "celery -A shop worker",
           "python3 -u jobs/mail_worker.py", "node worker.js", "bundle exec sidekiq",
           "php artisan queue:work", "docker compose up", "npx serve build", "./queue-consumer");
    EXPECT(PURPOSE_WATCHES, "npm run dev", "npm run test:watch", "tsc -p . --watch");
}
END_TEST

START_TEST(what_only_looks_like_them_is_not)
{
    EXPECT(PURPOSE_UNKNOWN, "tail -n 20", "sleep 600", "rm -rf logs.old", "ssh mail-worker",
           "python3 test_worker.py", "bash -c source snapshot.sh && eval tail -f x", "grep ERROR");
    EXPECT(PURPOSE_ENDS, "npm test", "python3 -m pytest tests/worker.py", "cargo test",
           "grep -m1 DONE", "grep -q ready", "tail --pid=7 -f /dev/null");
}
END_TEST

static enum intent intent(const char *reply)
{
    return intent_of_reply(scratch_arena(), reply);
}

START_TEST(the_reply_may_say_which_it_is)
{
    ck_assert_int_eq(intent("Done. I left sync.py running in the background."), INTENT_LEAVES);
    ck_assert_int_eq(intent("I'll leave it running, and report when it finishes."), INTENT_AWAITS);
    ck_assert_int_eq(intent("Started.\nWaiting for the import to complete."), INTENT_AWAITS);
    ck_assert_int_eq(intent("The dialog closes when the upload completes. I'll stop here."),
                     INTENT_UNSTATED);
    ck_assert_int_eq(intent("The import is running in the background."), INTENT_UNSTATED);
    ck_assert_int_eq(intent(NULL), INTENT_UNSTATED);
    ck_assert(is_left_on_purpose(PURPOSE_UNKNOWN, INTENT_LEAVES));
    ck_assert(!is_left_on_purpose(PURPOSE_UNKNOWN, INTENT_UNSTATED));
    ck_assert(!is_left_on_purpose(PURPOSE_ENDS, INTENT_LEAVES));
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("lasting", followers_workers_and_watchers_are_known_by_name,
                    what_only_looks_like_them_is_not, the_reply_may_say_which_it_is);
}
