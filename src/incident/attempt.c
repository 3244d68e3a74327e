#include "incident/attempt.h"

#include "base/clock.h"

/* The first three are the `method` of a wake in the logs. */
const char *const act_names[] = {
    [ACT_WAKE] = "nudge",
    [ACT_GOAL_WAKE] = "goal",
    [ACT_LAUNCH] = "launch",
    [ACT_REOPEN] = "open",
    [ACT_NEW] = "new",
    [ACT_INTERRUPT] = "interrupt",
    [ACT_STOP_TURN] = "stop-turn",
    [ACT_PARK] = "park",
    [ACT_COMPACT] = "compact",
    [ACT_SAY] = "say",
    [ACT_ANSWER] = "answer",
    [ACT_GOAL] = "goal-verb",
    [ACT_CLOSE_MENU] = "close-menu",
    [ACT_CLOSE_WINDOW] = "close-window",
    [ACT_REAP] = "reap",
    [ACT_SHED] = "shed",
    [ACT_KILL] = "kill",
    NULL,
};

static const char *const outcome_names[] = {"pending", "done",    "refused",
                                            "failed",  "dropped", NULL};

static const struct field baseline_fields[] = {
    FIELD(struct baseline, line_ms),  FIELD(struct baseline, rejection_ms),
    FIELD(struct baseline, goal_ms),  ENUM_FIELD(struct baseline, goal_status, goal_status_names),
    FIELD(struct baseline, evidence), FIELD(struct baseline, reserved_until_ms),
};
static const struct shape baseline_shape = SHAPE(struct baseline, baseline_fields);

static const struct field start_fields[] = {
    RECORD_FIELD(struct start, process, &process_shape),
    RECORD_FIELD(struct start, pane, &pane_shape),
    FIELD(struct start, lost_settings),
    FIELD(struct start, windowless),
    FIELD(struct start, line_follows),
    FIELD(struct start, revival),
    FIELD(struct start, left),
};
static const struct shape start_shape = SHAPE(struct start, start_fields);

static const struct field kill_fields[] = {
    ENUM_FIELD(struct kill, reason, death_names),
    FIELD(struct kill, evidence),
    FIELD(struct kill, memory_kb),
    FIELD(struct kill, boot_id),
    RECORD_FIELD(struct kill, client, &process_shape),
    FIELD(struct kill, processes),
};
static const struct shape kill_shape = SHAPE(struct kill, kill_fields);

static const struct field fields[] = {
    FIELD(struct attempt, id),
    ENUM_FIELD(struct attempt, act, act_names),
    FIELD(struct attempt, ordered),
    FIELD(struct attempt, session_id),
    FIELD(struct attempt, root),
    FIELD(struct attempt, incident_id),
    FIELD(struct attempt, entry_id),
    FIELD(struct attempt, instruction_id),
    FIELD(struct attempt, token),
    FIELD(struct attempt, line),
    ENUM_FIELD(struct attempt, verb, goal_verb_names),
    {"baseline", offsetof(struct attempt, before), FIELD_RECORD, NULL, &baseline_shape},
    RECORD_FIELD(struct attempt, start, &start_shape),
    RECORD_FIELD(struct attempt, kill, &kill_shape),
    FIELD(struct attempt, started_ms),
    FIELD(struct attempt, sent),
    FIELD(struct attempt, delivered_ms),
    FIELD(struct attempt, silence_reported),
    FIELD(struct attempt, window_kept),
    ENUM_FIELD(struct attempt, outcome, outcome_names),
    FIELD(struct attempt, ended_ms),
    RECORD_FIELD(struct attempt, failure, &failure_shape),
};
const struct table attempt_table = {"attempts", SHAPE(struct attempt, fields)};

bool act_wakes(enum act act)
{
    return act == ACT_WAKE || act == ACT_GOAL_WAKE || act == ACT_LAUNCH;
}

bool act_starts(enum act act)
{
    return act == ACT_LAUNCH || act == ACT_REOPEN || act == ACT_NEW;
}

bool act_ends(enum act act)
{
    return act == ACT_REAP || act == ACT_SHED || act == ACT_KILL;
}

struct attempt *attempt_where(struct db *db, struct arena *arena, struct sql where)
{
    return table_find(db, arena, &attempt_table, where);
}

struct attempt *attempt_load(struct db *db, struct arena *arena, int64_t id)
{
    return id ? attempt_where(db, arena, SQL("WHERE id = ?", id)) : NULL;
}

struct attempts attempts_where(struct db *db, struct arena *arena, struct sql where)
{
    struct attempts found = {0};
    TABLE_LIST(db, arena, &attempt_table, where, &found);
    return found;
}

void attempt_save(struct db *db, struct attempt *attempt)
{
    db_begin(db);
    table_save(db, &attempt_table, attempt);
}

void attempt_end(struct db *db, int64_t now, struct attempt *attempt, enum outcome outcome,
                 struct failure failure)
{
    attempt->outcome = outcome;
    attempt->ended_ms = now;
    attempt->failure = failure;
    attempt_save(db, attempt);
}

const struct attempt *attempt_reopening(struct db *db, struct arena *arena, const char *session_id)
{
    const struct attempt *last = attempt_where(
        db, arena, SQL("WHERE session_id = ? AND act = 'open' ORDER BY id DESC", session_id));
    if (!last || last->delivered_ms)
        return NULL;
    const struct start *start = &last->start;
    bool pending = last->outcome == OUTCOME_PENDING;
    bool may_start = start->process.pid
                         ? process_exists(start->process) || (pending && start->windowless)
                         : pending;
    return may_start ? last : NULL;
}

int64_t wakes_today(struct db *db, const char *session_id, int64_t now)
{
    return db_int(db, SQL("SELECT count(*) FROM attempts WHERE session_id = ? AND started_ms > ?"
                          " AND act IN " WAKING_ACTS,
                          session_id, now - DAY_MS));
}

int64_t restarts_today(struct db *db, const char *session_id, int64_t now)
{
    return db_int(db, SQL("SELECT count(*) FROM attempts WHERE session_id = ? AND started_ms > ?"
                          " AND json_extract(start, '$.revival') AND delivered_ms",
                          session_id, now - DAY_MS));
}

int64_t kills_since(struct db *db, enum death reason, int64_t since_ms)
{
    return db_int(db, SQL("SELECT count(*) FROM attempts WHERE started_ms > ? AND"
                          " json_extract(kill, '$.reason') = ?",
                          since_ms, death_names[reason]));
}

int64_t failed_launches(struct db *db, int64_t after_id)
{
    return db_int(
        db,
        SQL("SELECT count(DISTINCT entry_id) FROM attempts"
            " WHERE act = 'launch' AND outcome = 'failed' AND id > ? AND id >"
            " (SELECT coalesce(max(id), 0) FROM attempts WHERE act = 'launch' AND delivered_ms)",
            after_id));
}

#define IN_PANE \
    "json_extract(start, '$.pane.id') = ?2 AND json_extract(start, '$.pane.server_pid') = ?3"

bool is_failed_launch(struct db *db, const struct session *session)
{
    return db_int(db, SQL("SELECT 1 FROM attempts WHERE session_id = ?1 AND act = 'launch' AND NOT"
                          " delivered_ms AND json_extract(start, '$.left') IS NOT 1 AND " IN_PANE,
                          session->id, session->live.pane.id, session->live.pane.server_pid));
}

bool launched_by_rouse(struct db *db, const char *session_id, const struct pane *pane)
{
    /* A daemon holds what a launch started, and is in no pane. */
    return db_int(db, SQL("SELECT 1 FROM attempts WHERE session_id = ?1 AND act IN " STARTING_ACTS
                          " AND (?2 IS NULL OR (" IN_PANE "))",
                          session_id, pane->id, pane->server_pid));
}
