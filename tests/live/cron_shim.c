/*
 * Preloaded into the real cron daemon, so that it runs without root, and so that its first minute
 * starts at once. The jobs that it starts have neither change.
 */
#include <grp.h>
#include <time.h>
#include <unistd.h>

int seteuid(uid_t uid)
{
    (void)uid;
    return 0;
}

int initgroups(const char *user, gid_t group)
{
    (void)user;
    (void)group;
    return 0;
}

time_t time(time_t *timer)
{
    static time_t ahead;
    struct timespec real;
    clock_gettime(CLOCK_REALTIME, &real);
    if (!ahead)
        ahead = 118 - real.tv_sec % 60;
    if (timer)
        *timer = real.tv_sec + ahead;
    return real.tv_sec + ahead;
}
