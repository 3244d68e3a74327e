#include "queue/entry.h"

const char *const cause_names[] = {"reap", "limit", "retry", NULL};

const char *const status_names[] = {"queued",      "starting", "resumed", "cancelled",
                                    "invalidated", "gave-up",  NULL};

const char *const why_names[] = {
    [WHY_NONE] = "",
    [WHY_PROGRESSED] = "progressed",
    [WHY_DECLINED] = "declined",
    [WHY_ENDED] = "ended",
    [WHY_STALE] = "resume-uuid-stale",
    [WHY_LIVE_SESSION] = "live-session-exists",
    [WHY_ELSEWHERE] = "topic-owner-elsewhere",
    [WHY_BINDING] = "binding-mismatch",
    [WHY_OPERATOR_STOP] = "operator-stop",
    [WHY_CWD_MISSING] = "cwd-missing",
    [WHY_ATTEMPTS] = "max-attempts",
    [WHY_EXPIRED] = "ttl",
    [WHY_RESURRECTION_CAP] = "resurrection-cap",
    [WHY_WAKE_CAP] = "wake-cap",
    [WHY_OVERFLOW] = "overflow",
    [WHY_CANNOT_LAUNCH] = "cannot-launch",
    [WHY_NEEDS_OWNER] = "needs-owner",
    NULL,
};

const char *const gate_names[] = {
    [GATE_OPEN] = "",
    [GATE_PAUSED] = "paused",
    [GATE_MIGRATION] = "migration-in-flight",
    [GATE_QUOTA] = "quota",
    [GATE_UNSETTLED] = "clock-settling",
    [GATE_PROBE_FAILED] = "probe-failed",
    [GATE_OPEN_TURN] = "open-turn",
    [GATE_OWNER_PRESENT] = "owner-present",
    [GATE_DIALOG] = "dialog",
    [GATE_DRAFT] = "draft",
    [GATE_DELIVERY_PENDING] = "delivery-pending",
    [GATE_UNREACHABLE] = "unreachable",
    [GATE_CALM_TICKS] = "calm-ticks",
    [GATE_SESSION_CAP] = "session-cap",
    [GATE_BREAKER] = "breaker-open",
    NULL,
};

static const struct field fields[] = {
    FIELD(struct entry, id),
    FIELD(struct entry, session_id),
    FIELD(struct entry, personality),
    ENUM_FIELD(struct entry, runtime, runtime_names),
    FIELD(struct entry, root),
    FIELD(struct entry, cwd),
    FIELD(struct entry, model),
    FIELD(struct entry, job),
    ENUM_FIELD(struct entry, cause, cause_names),
    ENUM_FIELD(struct entry, status, status_names),
    ENUM_FIELD(struct entry, why, why_names),
    FIELD(struct entry, detail),
    FIELD(struct entry, launch),
    FIELD(struct entry, evidence),
    FIELD(struct entry, stopped_ms),
    FIELD(struct entry, resets_ms),
    FIELD(struct entry, reply_mark_ms),
    FIELD(struct entry, attempts),
    FIELD(struct entry, wake_id),
    FIELD(struct entry, due_ms),
    FIELD(struct entry, expires_ms),
    ENUM_FIELD(struct entry, held_by, gate_names),
    FIELD(struct entry, held_ms),
    FIELD(struct entry, hold_reported),
    FIELD(struct entry, audited),
    FIELD(struct entry, forced),
    FIELD(struct entry, stop_requested),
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

struct entry *entry_latest_for(struct db *db, struct arena *arena, const char *session_id)
{
    return table_find(
        db, arena, &entry_table,
        SQL("WHERE session_id = ? ORDER BY finished_ms = 0 DESC, id DESC", session_id));
}

struct entries entries_open(struct db *db, struct arena *arena)
{
    struct entries entries = {0};
    TABLE_LIST(db, arena, &entry_table,
               SQL("WHERE finished_ms = 0 ORDER BY job, created_ms, stopped_ms, id"), &entries);
    return entries;
}

const char *entry_label(struct arena *arena, int64_t id)
{
    return text_format(arena, "q%lld", (long long)id);
}

const char *entry_status_text(struct arena *arena, const struct entry *entry)
{
    if (entry->why == WHY_NONE)
        return status_names[entry->status];
    return text_format(arena, "%s:%s", status_names[entry->status], why_names[entry->why]);
}
