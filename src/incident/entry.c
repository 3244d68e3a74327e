#include "incident/entry.h"

#include "incident/phrasing.h"

const char *const queued_for_names[] = {"reap", "limit", "retry", "stuck", NULL};

const char *const status_names[] = {"queued",      "starting", "resumed", "cancelled",
                                    "invalidated", "gave-up",  NULL};

const char *const drop_reason_names[] = {
    [DROP_NONE] = "",
    [DROP_PROGRESSED] = "progressed",
    [DROP_DECLINED] = "declined",
    [DROP_ENDED] = "ended",
    [DROP_STALE] = "resume-uuid-stale",
    [DROP_LIVE_SESSION] = "live-session-exists",
    [DROP_ELSEWHERE] = "topic-owner-elsewhere",
    [DROP_BINDING] = "binding-mismatch",
    [DROP_OPERATOR_STOP] = "operator-stop",
    [DROP_CWD_MISSING] = "cwd-missing",
    [DROP_ATTEMPTS] = "max-attempts",
    [DROP_EXPIRED] = "ttl",
    [DROP_RESURRECTION_CAP] = "resurrection-cap",
    [DROP_WAKE_CAP] = "wake-cap",
    [DROP_OVERFLOW] = "overflow",
    [DROP_CANNOT_LAUNCH] = "cannot-launch",
    [DROP_NOT_INTERRUPTED] = "not-interrupted",
    [DROP_NOT_COMPACTED] = "not-compacted",
    [DROP_REJECTED] = "rejected-by-hook",
    [DROP_NEEDS_OWNER] = "needs-owner",
    NULL,
};

static const struct field unstick_fields[] = {
    FIELD(struct unstick, ordered),
    FIELD(struct unstick, may_interrupt),
    RECORD_FIELD(struct unstick, work, &trouble_shape),
    FIELD(struct unstick, attempt_id),
    FIELD(struct unstick, interrupted),
    FIELD(struct unstick, paused_goal),
};
static const struct shape unstick_shape = SHAPE(struct unstick, unstick_fields);

static const struct field fields[] = {
    FIELD(struct entry, id),
    FIELD(struct entry, incident_id),
    FIELD(struct entry, session_id),
    FIELD(struct entry, personality),
    ENUM_FIELD(struct entry, runtime, runtime_names),
    FIELD(struct entry, root),
    FIELD(struct entry, cwd),
    FIELD(struct entry, model),
    FIELD(struct entry, job),
    ENUM_FIELD_AS("cause", struct entry, queued_for, queued_for_names),
    ENUM_FIELD(struct entry, status, status_names),
    ENUM_FIELD_AS("why", struct entry, drop_reason, drop_reason_names),
    RECORD_FIELD(struct entry, failure, &failure_shape),
    FIELD(struct entry, launch),
    FIELD(struct entry, evidence),
    FIELD(struct entry, stopped_ms),
    FIELD(struct entry, resets_ms),
    FIELD(struct entry, reply_mark_ms),
    FIELD(struct entry, attempts),
    FIELD(struct entry, wake_id),
    FIELD(struct entry, due_ms),
    FIELD(struct entry, expires_ms),
    ENUM_FIELD(struct entry, held_by, guard_names),
    FIELD(struct entry, held_ms),
    FIELD(struct entry, hold_reported),
    FIELD(struct entry, audited),
    FIELD(struct entry, forced),
    FIELD(struct entry, stop_requested),
    RECORD_FIELD(struct entry, unstick, &unstick_shape),
    FIELD(struct entry, created_ms),
    FIELD(struct entry, finished_ms),
};
const struct table entry_table = {"entries", SHAPE(struct entry, fields)};

struct entry *entry_load(struct db *db, struct arena *arena, int64_t id)
{
    return table_find(db, arena, &entry_table, SQL("WHERE id = ?", id));
}

struct entry *entry_open_for(struct db *db, struct arena *arena, const char *session_id)
{
    return table_find(db, arena, &entry_table,
                      SQL("WHERE session_id = ? AND finished_ms = 0", session_id));
}

struct entries entries_open(struct db *db, struct arena *arena)
{
    struct entries entries = {0};
    TABLE_LIST(db, arena, &entry_table,
               SQL("WHERE finished_ms = 0 ORDER BY job, created_ms, stopped_ms, id"), &entries);
    return entries;
}

const char *entry_status_text(struct arena *arena, const struct entry *entry)
{
    if (entry->drop_reason == DROP_NONE)
        return status_names[entry->status];
    return text_format(arena, "%s:%s", status_names[entry->status],
                       drop_reason_names[entry->drop_reason]);
}

#define TO(status)   \
    {                \
        true, status \
    }

static const struct {
    bool allowed;
    enum status to;
} changes[STATUS_COUNT][ON_COUNT] = {
    [STATUS_QUEUED] =
        {
            [ON_START] = TO(STATUS_STARTING),
            [ON_ANSWER] =
                TO(STATUS_RESUMED), /* a token that came after its attempt was written off */
            [ON_CANCEL] = TO(STATUS_CANCELLED),
            [ON_INVALIDATE] = TO(STATUS_INVALIDATED),
            [ON_GIVE_UP] = TO(STATUS_GAVE_UP),
        },
    [STATUS_STARTING] =
        {
            [ON_RETURN] = TO(STATUS_QUEUED),
            [ON_ANSWER] = TO(STATUS_RESUMED),
            [ON_INVALIDATE] = TO(STATUS_INVALIDATED),
            [ON_GIVE_UP] = TO(STATUS_GAVE_UP),
        },
    /* What looked like the owner's exit can turn out to have been a shutdown. */
    [STATUS_INVALIDATED] = {[ON_REOPEN] = TO(STATUS_QUEUED)},
    [STATUS_GAVE_UP] = {[ON_REOPEN] = TO(STATUS_QUEUED)},
};

bool status_after(enum status from, enum entry_change change, enum status *to)
{
    if (changes[from][change].allowed)
        *to = changes[from][change].to;
    return changes[from][change].allowed;
}

void entry_save(const struct context *ctx, struct entry *entry)
{
    db_begin(ctx->db);
    table_save(ctx->db, &entry_table, entry);
}

void entry_event(const struct context *ctx, const struct entry *entry, enum event_kind kind,
                 struct keys more)
{
    struct arena arena = {0};
    const char *label = entry_label(&arena, entry->id), *status = entry_status_text(&arena, entry);
    struct keys keys = KEYS(
        KEY("entry", label), KEY("personality", entry->personality),
        KEY("runtime", runtime_names[entry->runtime]), KEY("session", entry->session_id),
        KEY("cause", queued_for_names[entry->queued_for]), KEY("status", status),
        KEY("incident", incident_label(&arena, entry->incident_id)), KEY("by", context_by(ctx)));
    event_write(ctx->db, ctx->now, kind, keys_join(&arena, keys, more));
    if (ctx->verbose)
        explain(ctx, "%s (%s): %s; %s", label, entry->personality, event_names[kind],
                ctx->phrasing->entry(ctx, entry));
    arena_free(&arena);
}

void entry_log_limit(const struct context *ctx, const struct entry *entry, const char *outcome)
{
    if (entry->queued_for == QUEUED_FOR_LIMIT)
        entry_event(ctx, entry, EV_LIMIT_RESUME, KEYS(KEY("outcome", outcome)));
}

static void log_ending(const struct context *ctx, const struct entry *entry)
{
    struct keys reason =
        KEYS(KEY("why", entry->drop_reason ? drop_reason_names[entry->drop_reason] : NULL),
             KEY("detail", ctx->phrasing->failure(ctx, &entry->failure)));
    switch (entry->status) {
    case STATUS_RESUMED:
        entry_event(ctx, entry, EV_RESUMED,
                    KEYS(KEY("attempt", entry->attempts), KEY("stopped_at", entry->stopped_ms)));
        break;
    case STATUS_CANCELLED:
        entry_event(ctx, entry, EV_RESUME_CANCELLED, reason);
        entry_log_limit(ctx, entry, "dropped");
        break;
    case STATUS_INVALIDATED:
        entry_event(ctx, entry, EV_RESUME_INVALIDATED, reason);
        entry_log_limit(ctx, entry,
                        entry->drop_reason == DROP_PROGRESSED ? "progressed" : "dropped");
        break;
    case STATUS_GAVE_UP:
        entry_event(ctx, entry, EV_RESUME_GAVE_UP, reason);
        entry_log_limit(ctx, entry, "gave-up");
        break;
    case STATUS_QUEUED:
    case STATUS_STARTING:
        break;
    }
}

bool entry_change(const struct context *ctx, struct entry *entry, enum entry_change change,
                  enum drop_reason why)
{
    if (!status_after(entry->status, change, &entry->status))
        return false;
    entry->drop_reason = why;
    entry->held_by = GUARD_NONE;
    entry->finished_ms = entry->status > STATUS_STARTING ? ctx->now : 0;
    entry_save(ctx, entry);
    log_ending(ctx, entry);
    return true;
}

void entry_update(const struct context *ctx, struct entry *entry)
{
    entry_save(ctx, entry);
    entry_event(ctx, entry, EV_RESUME_UPDATED,
                KEYS(KEY("due", entry->due_ms), KEY("launch", entry->launch)));
}
