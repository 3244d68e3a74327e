/*
 * A queue entry: the promise to wake the session of one incident, and the table of its statuses.
 * A conversation has at most one open entry.
 */
#pragma once

#include "config/runtime_id.h"
#include "incident/failure.h"
#include "incident/label.h"
#include "session/context.h"
#include "store/db.h"
#include "store/events.h"

/* What kind of stop an entry is to get the session past. */
enum queued_for { QUEUED_FOR_REAP, QUEUED_FOR_LIMIT, QUEUED_FOR_RETRY, QUEUED_FOR_STUCK };
extern const char *const queued_for_names[];

enum status {
    STATUS_QUEUED,
    STATUS_STARTING,
    STATUS_RESUMED,
    STATUS_CANCELLED,
    STATUS_INVALIDATED,
    STATUS_GAVE_UP
};
enum { STATUS_COUNT = STATUS_GAVE_UP + 1 };
extern const char *const status_names[];

/* Why an entry was invalidated, or given up. */
enum drop_reason {
    DROP_NONE,
    DROP_PROGRESSED,
    DROP_DECLINED,
    DROP_ENDED,
    DROP_STALE,
    DROP_LIVE_SESSION,
    DROP_ELSEWHERE,
    DROP_BINDING,
    DROP_OPERATOR_STOP,
    DROP_CWD_MISSING,

    DROP_ATTEMPTS,
    DROP_EXPIRED,
    DROP_RESURRECTION_CAP,
    DROP_WAKE_CAP,
    DROP_OVERFLOW,
    DROP_CANNOT_LAUNCH,
    DROP_NOT_INTERRUPTED,
    DROP_NOT_COMPACTED,
    DROP_REJECTED,
    DROP_NEEDS_OWNER
};
extern const char *const drop_reason_names[];

/* See incident/unstick.h. The delivery of a wake clears all but `ordered` and `paused_goal`. */
struct unstick {
    bool ordered; /* rouse has at some time been allowed to interrupt this turn */
    bool may_interrupt;
    struct trouble work; /* the wait that the session is stuck in, if that is for some work */
    int64_t attempt_id;  /* the interrupt or /compact, once that has been begun */
    /* Rouse has interrupted it, so the cut turn is not the owner's Escape. */
    bool interrupted;
    bool paused_goal; /* that interrupt paused its goal */
};

struct entry {
    int64_t id; /* shown as "q" and the number */
    int64_t incident_id;
    const char *session_id;
    const char *personality;
    enum runtime_id runtime;
    const char *root;
    const char *cwd;
    const char *model; /* the one that the session uses, where known */
    bool job;
    enum queued_for queued_for;
    enum status status;
    enum drop_reason drop_reason;
    struct failure failure; /* the latest */
    bool launch;            /* the session is dead, in a way that allows starting it again */
    int64_t evidence;
    int64_t stopped_ms;
    int64_t resets_ms;
    int64_t reply_mark_ms; /* the transcript's reply_ms at the stop: a later one is progress */
    int64_t attempts;
    int64_t wake_id; /* the attempt of its latest wake */
    int64_t due_ms;
    int64_t expires_ms;
    enum guard held_by;
    int64_t held_ms; /* pauses and limits up to this time have been added to expires_ms */
    bool hold_reported;
    bool audited;        /* would-resume has been logged */
    bool forced;         /* the owner has ordered its next wake */
    bool stop_requested; /* `rouse stop` came while a wake was under way */
    struct unstick unstick;
    int64_t created_ms;
    int64_t finished_ms; /* 0 while it is open */
};
extern const struct table entry_table;

struct entries {
    struct entry *items;
    size_t count;
};

/* Each returns NULL if there is none. */
struct entry *entry_load(struct db *db, struct arena *arena, int64_t id);
struct entry *entry_open_for(struct db *db, struct arena *arena, const char *session_id);

struct entries entries_open(struct db *db, struct arena *arena);

/* "queued", "gave-up:ttl" */
const char *entry_status_text(struct arena *arena, const struct entry *entry);

/* Every change of an entry's status goes through entry_change. */

enum entry_change {
    ON_START,  /* a wake is about to be made */
    ON_RETURN, /* it failed or was refused, and the entry waits again */
    ON_ANSWER, /* the model answered */
    ON_CANCEL, /* by the owner */
    ON_INVALIDATE,
    ON_GIVE_UP,
    ON_REOPEN
};
enum { ON_COUNT = ON_REOPEN + 1 };

/* Pure: whether the table allows the change, and if so where it leads. */
bool status_after(enum status from, enum entry_change change, enum status *to);

/*
 * Makes the change, saves the entry and writes the event of any status that ends it. The entry must
 * have been loaded in the open transaction. Returns false, changing nothing, if the table forbids
 * it.
 */
bool entry_change(const struct context *ctx, struct entry *entry, enum entry_change change,
                  enum drop_reason why);

void entry_save(const struct context *ctx, struct entry *entry);

/* An event about an entry: the keys that all of them have, then `more`. */
void entry_event(const struct context *ctx, const struct entry *entry, enum event_kind kind,
                 struct keys more);

/* The limit-resume row of an entry that waits for a reset; nothing for others. */
void entry_log_limit(const struct context *ctx, const struct entry *entry, const char *outcome);

/* Saves an entry whose cause, due time or method has changed, and writes the event. */
void entry_update(const struct context *ctx, struct entry *entry);
