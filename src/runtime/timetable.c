#include "runtime/timetable.h"

#include "base/clock.h"
#include "runtime/cron.h"
#include "runtime/zone.h"

#include <stdlib.h>

#define OVERDUE_MS (30 * MINUTE_MS)

/* The client puts each recurring task off by a fixed time of its own, up to this. */
#define DELAY_MAX_MS (30 * MINUTE_MS)

/* A run this long before its time is still that run. */
#define EARLY_MS (30 * SECOND_MS)

static const struct field task_fields[] = {
    FIELD(struct task, id),       FIELD(struct task, cron),       FIELD(struct task, recurring),
    FIELD(struct task, shared),   FIELD(struct task, created_ms), FIELD(struct task, first_ms),
    FIELD(struct task, fired_ms), FIELD(struct task, expires_ms),
};
static const struct shape task_shape = SHAPE(struct task, task_fields);

struct tasks timetable_tasks(struct arena *arena, const struct transcript *transcript)
{
    struct tasks tasks = {0};
    LIST_EACH (record, transcript->tasks) {
        struct task task;
        record_decode(arena, &task_shape, *record, &task);
        LIST_ADD(arena, &tasks, task);
    }
    return tasks;
}

void timetable_set(struct arena *arena, struct transcript *transcript, struct tasks tasks)
{
    transcript->tasks = (struct strings){0};
    LIST_EACH (task, tasks)
        LIST_ADD(arena, &transcript->tasks, record_encode(arena, &task_shape, task));
}

static int64_t next_repeat(const struct task *task, int64_t after_ms)
{
    after_ms = later_of(after_ms, task->fired_ms + EARLY_MS);
    if (task->first_ms > after_ms)
        return task->first_ms;
    int64_t delay_ms = task->first_ms - cron_next(task->cron, task->created_ms);
    delay_ms = llabs(delay_ms) < DAY_MS ? delay_ms : 0;
    int64_t next_ms = cron_next(task->cron, later_of(after_ms - delay_ms, task->created_ms));
    return next_ms ? next_ms + delay_ms : 0;
}

/* The one run of a single task, whenever that is; the first after `after_ms` of a recurring one. */
static int64_t run_of(const struct task *task, const char *zone, int64_t after_ms)
{
    struct arena arena = {0};
    const char *ours = zone_enter(&arena, zone);
    int64_t run_ms = task->recurring  ? next_repeat(task, after_ms)
                     : task->first_ms ? task->first_ms
                                      : cron_next(task->cron, task->created_ms);
    zone_leave(ours);
    arena_free(&arena);
    return task->recurring && run_ms >= task->expires_ms ? 0 : run_ms;
}

bool timetable_has_task(const struct transcript *transcript, const char *zone, int64_t now)
{
    struct arena arena = {0};
    struct tasks tasks = timetable_tasks(&arena, transcript);
    bool found = false;
    LIST_EACH (task, tasks)
        found |= now < (task->recurring ? task->expires_ms : run_of(task, zone, now) + OVERDUE_MS);
    arena_free(&arena);
    return found;
}

bool timetable_has_wakeup(const struct transcript *transcript, int64_t now)
{
    return transcript->wakeup_ms && now < transcript->wakeup_ms + OVERDUE_MS;
}

int64_t timetable_next(const struct transcript *transcript, const char *zone, int64_t now)
{
    struct arena arena = {0};
    struct tasks tasks = timetable_tasks(&arena, transcript);
    int64_t next_ms =
        transcript->wakeup_ms > now && !transcript->wakeup_lost ? transcript->wakeup_ms : 0;
    LIST_EACH (task, tasks) {
        int64_t run_ms = run_of(task, zone, now);
        if (run_ms > now && (!next_ms || run_ms < next_ms))
            next_ms = run_ms;
    }
    arena_free(&arena);
    return next_ms;
}

static struct refusal missed(struct arena *arena, enum stop stop, int64_t due_ms)
{
    return (struct refusal){
        .key = text_format(arena, "%s@%lld", stop_names[stop], (long long)due_ms),
        .error_type = stop_names[stop],
        .event_ms = due_ms,
        .remedy = REMEDY_OWNER,
    };
}

/* A run waits for the end of a turn, so the time counts from the conversation's last line too. */
struct refusal timetable_overdue(struct arena *arena, const struct transcript *transcript,
                                 const char *zone, int64_t started_ms, struct naps naps,
                                 int64_t now)
{
    if (now < awake_for(naps, transcript->line_ms, OVERDUE_MS))
        return (struct refusal){0};
    if (transcript->wakeup_ms && now >= awake_for(naps, transcript->wakeup_ms, OVERDUE_MS))
        return missed(arena, STOP_WAKEUP_OVERDUE, transcript->wakeup_ms);
    struct tasks tasks = timetable_tasks(arena, transcript);
    LIST_EACH (task, tasks) {
        int64_t due_ms = run_of(task, zone, later_of(transcript->line_ms, started_ms));
        if (due_ms && !task->shared &&
            now >= awake_for(naps, due_ms, OVERDUE_MS + (task->first_ms ? 0 : DELAY_MAX_MS)))
            return missed(arena, STOP_TASK_OVERDUE, due_ms);
    }
    return (struct refusal){0};
}
