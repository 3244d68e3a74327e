#include "store/fault.h"

#include "store/events.h"

const char *const fault_names[] = {"config",  "gauge",   "heartbeat",  "folders",   "processes",
                                   "goals",   "file",    "transcript", "unseen",    "kill",
                                   "dialog",  "blind",   "disk-low",   "disk-full", "figures",
                                   "reserve", "replies", NULL};

static const char *const subject_starts[] = {
    [FAULT_CONFIG] = "config",           [FAULT_GAUGE] = "gauge",
    [FAULT_HEARTBEAT] = "heartbeat",     [FAULT_FOLDERS] = "folders of ",
    [FAULT_PROCESSES] = "processes of ", [FAULT_GOALS] = "goals of ",
    [FAULT_FILE] = "transcript ",        [FAULT_TRANSCRIPT] = "transcript ",
    [FAULT_UNSEEN] = "process of ",      [FAULT_KILL] = "kill of ",
    [FAULT_DIALOG] = "dialog of ",       [FAULT_BLIND] = "sessions of ",
    [FAULT_DISK_LOW] = "room under ",    [FAULT_DISK_FULL] = "disk under ",
    [FAULT_FIGURES] = "figures of ",     [FAULT_RESERVE] = "reserve of ",
    [FAULT_REPLIES] = "replies from ",
};

static const struct field fields[] = {
    FIELD(struct fault, subject),
    {"kind", offsetof(struct fault, id.kind), FIELD_ENUM, fault_names, NULL},
    FIELD_AS("about", struct fault, id.about),
    FIELD(struct fault, message),
    FIELD(struct fault, folder),
    FIELD(struct fault, since_ms),
};
static const struct table table = {"faults", SHAPE(struct fault, fields)};

#define IS_IT "WHERE kind = ?1 AND about = ?2"
#define KEY_OF(id) fault_names[(id).kind], text_or((id).about, "")

struct faults faults_load(struct db *db, struct arena *arena)
{
    struct faults faults = {0};
    TABLE_LIST(db, arena, &table, SQL("ORDER BY since_ms, subject"), &faults);
    return faults;
}

const struct fault *fault_load(struct db *db, struct arena *arena, struct fault_id id)
{
    return table_find(db, arena, &table, SQL(IS_IT, KEY_OF(id)));
}

bool fault_stands(struct db *db, struct fault_id id)
{
    return db_int(db, SQL("SELECT 1 FROM faults " IS_IT, KEY_OF(id))) != 0;
}

bool fault_raise(struct db *db, int64_t now, struct fault_id id, const char *message)
{
    if (fault_stands(db, id))
        return false;
    struct arena arena = {0};
    const char *subject =
        text_format(&arena, "%s%s", subject_starts[id.kind], text_or(id.about, ""));
    db_begin(db);
    bool is_news = db_run(db, SQL("INSERT OR IGNORE INTO faults (kind, about, subject, message, "
                                  "since_ms) VALUES (?, ?, ?, ?, ?)",
                                  KEY_OF(id), subject, message, now));
    if (is_news)
        event_write(db, now, EV_FAULT, KEYS(KEY("subject", subject), KEY("message", message)));
    arena_free(&arena);
    return is_news;
}

void fault_clear(struct db *db, int64_t now, struct fault_id id)
{
    struct arena arena = {0};
    const char *subject = db_text(db, &arena, SQL("SELECT subject FROM faults " IS_IT, KEY_OF(id)));
    if (subject) {
        db_begin(db);
        if (db_run(db, SQL("DELETE FROM faults " IS_IT, KEY_OF(id))))
            event_write(db, now, EV_FAULT_CLEARED, KEYS(KEY("subject", subject)));
    }
    arena_free(&arena);
}

void fault_track(struct db *db, int64_t now, struct fault_id id, const char *problem)
{
    if (problem)
        fault_raise(db, now, id, problem);
    else
        fault_clear(db, now, id);
}

void fault_amend(struct db *db, struct fault_id id, const char *message, const char *folder)
{
    if (!db_int(db, SQL("SELECT message != ?3 OR folder IS NOT ?4 FROM faults " IS_IT, KEY_OF(id),
                        message, folder)))
        return;
    db_begin(db);
    db_run(db,
           SQL("UPDATE faults SET message = ?3, folder = ?4 " IS_IT, KEY_OF(id), message, folder));
}
