/*
 * Events: one row for each change, written in the change's own transaction, and numbered by
 * `seq`. store/logs.h copies each to its log. docs/events.md lists the keys of each kind.
 */
#pragma once

#include "store/db.h"

enum log_id { LOG_NOTICES, LOG_REAP, LOG_LIFECYCLE };
enum { LOG_COUNT = LOG_LIFECYCLE + 1 };

/* "notices", "reap-log", "lifecycle": the files' names without ".jsonl". */
extern const char *const log_names[];

/* In the order of their logs. */
enum event_kind {
    EV_NOTICE_RAISED,
    EV_NOTICE_RECOVERED,

    EV_REAP_MARKED,
    EV_WOULD_REAP,
    EV_REAP_STARTED,
    EV_REAP_ABANDONED,
    EV_REAPED,
    EV_DIED,
    EV_ENQUEUED,
    EV_SENT,
    EV_SEND_FAILED,
    EV_SEND_FAILED_ESCALATED,

    EV_SESSION_STATE,
    EV_INCIDENT_OPENED,
    EV_INCIDENT_STEP,
    EV_INCIDENT_ENDED,
    EV_SESSION_STOPPED,
    EV_FINISHED,
    EV_PRESSURE,
    EV_BOOTED,
    EV_CLOCK_DISTURBED,
    EV_LIMIT_PARK,
    EV_LIMIT_HOLD,
    EV_LIMIT_RESUME,
    EV_RESUME_QUEUED,
    EV_RESUME_UPDATED,
    EV_RESUME_HELD,
    EV_RESUME_OVERDUE,
    EV_WOULD_RESUME,
    EV_UNSTICK_STARTED,
    EV_WAKE_STARTED,
    EV_WAKE_DELIVERED,
    EV_WAKE_SILENT,
    EV_WAKE_FAILED,
    EV_OPEN_STARTED,
    EV_OPEN_FAILED,
    EV_RESUMED,
    EV_RESUME_CANCELLED,
    EV_RESUME_INVALIDATED,
    EV_RESUME_GAVE_UP,
    EV_USAGE_HIGH,
    EV_RESERVE_REACHED,
    EV_BREAKER_OPENED,
    EV_PAUSED,
    EV_UNPAUSED,
    EV_MUTED,
    EV_UNMUTED,
    EV_MIGRATED,
    EV_GOAL_STEERED,
    EV_ANSWER,
    EV_SAY,
    EV_NEW,
    EV_CHAT_ORDER,
    EV_CHAT_IGNORED,
    EV_PAIRED,
    EV_ATTENTION_RAISED,
    EV_ATTENTION_CLEARED,
    EV_FAULT,
    EV_FAULT_CLEARED,
    EV_DATABASE_REPLACED,
    EV_SECRETS_REMOVED
};
extern const char *const event_names[];

/* A key whose value is NULL is left out of the row. */
struct key {
    const char *name;
    struct value value;
};

struct keys {
    const struct key *items;
    size_t count;
};

#define KEY(name, x)   \
    {                  \
        name, VALUE(x) \
    }
#define KEYS(...)                                     \
    ((struct keys){(const struct key[]){__VA_ARGS__}, \
                   COUNT_OF(((const struct key[]){__VA_ARGS__}))})
#define NO_KEYS ((struct keys){0})

/* Both lists, in order. */
struct keys keys_join(struct arena *arena, struct keys first, struct keys second);

/* Opens a transaction if none is open, and returns the event's seq. */
int64_t event_write(struct db *db, int64_t now, enum event_kind kind, struct keys keys);

/* The seq of the newest event ever written, pruned or not. */
int64_t event_last_seq(struct db *db);

/* A row of `events` as it stands in a log, without the newline: {"seq":…,"ts":"…","ev":"…",…} */
char *event_line(struct arena *arena, int64_t seq, int64_t ts_ms, const char *ev, const char *data);
