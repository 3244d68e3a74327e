#include "host/schedule.h"

const struct scheduler *const schedulers[] = {&scheduler_systemd, &scheduler_cron, NULL};

const char *scheduler_installed(struct arena *arena, const struct scheduler *scheduler)
{
    const char *text;
    struct error ignored;
    return scheduler->read(arena, &text, &ignored) ? text : NULL;
}

const struct scheduler *scheduler_in_use(struct arena *arena)
{
    const struct scheduler *const *scheduler = schedulers;
    while (*scheduler && !scheduler_installed(arena, *scheduler))
        scheduler++;
    return *scheduler;
}

const struct scheduler *scheduler_choose(struct arena *arena)
{
    const struct scheduler *in_use = scheduler_in_use(arena);
    if (in_use && in_use->available(arena))
        return in_use;
    const struct scheduler *const *scheduler = schedulers;
    while (*scheduler && !(*scheduler)->available(arena))
        scheduler++;
    return *scheduler;
}

bool job_check(struct arena *arena, const struct job *job, struct error *err)
{
    struct strings words = STRINGS(arena, job->program);
    strings_extend(arena, &words, job->variables);
    LIST_EACH (word, words) {
        if (!text_equal(*word, text_one_line(arena, *word)))
            return fail(err, EX_DATAERR, "%s: a schedule can only hold one line of UTF-8 text",
                        *word);
    }
    return true;
}
