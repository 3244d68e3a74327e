/*
 * What a session has asked its client to prompt it with later: scheduled tasks, which a resume
 * restores, and one wake-up, which a resume does not. `zone` is the client's TZ, or NULL for ours.
 */
#pragma once

#include "base/naps.h"
#include "runtime/transcript.h"

struct task {
    const char *id;
    const char *cron; /* NULL if it is not known */
    bool recurring;
    bool shared; /* with the other sessions of its folder, any of which may run it */
    int64_t created_ms;
    int64_t first_ms; /* its first run, if the client has stated that */
    int64_t fired_ms;
    int64_t expires_ms; /* of a recurring one */
};

struct tasks {
    struct task *items;
    size_t count;
};

struct tasks timetable_tasks(struct arena *arena, const struct transcript *transcript);
void timetable_set(struct arena *arena, struct transcript *transcript, struct tasks tasks);

/* Whether a task, or the wake-up, is yet to run and is not long overdue. */
bool timetable_has_task(const struct transcript *transcript, const char *zone, int64_t now);
bool timetable_has_wakeup(const struct transcript *transcript, int64_t now);

/* The next run of either after now, or 0. */
int64_t timetable_next(const struct transcript *transcript, const char *zone, int64_t now);

/*
 * The stop, if a run is long overdue in a session that is between turns; else its key is NULL.
 * A recurring task owes no run from before its process started.
 */
struct refusal timetable_overdue(struct arena *arena, const struct transcript *transcript,
                                 const char *zone, int64_t started_ms, struct naps naps,
                                 int64_t now);
