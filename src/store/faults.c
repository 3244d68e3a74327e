#include "store/faults.h"

#include "store/events.h"

static bool stands(struct db *db, const char *subject)
{
    return db_int(db, SQL("SELECT 1 FROM faults WHERE subject = ?", subject)) != 0;
}

bool fault_raise(struct db *db, int64_t now, const char *subject, const char *message)
{
    if (stands(db, subject))
        return false;
    db_begin(db);
    if (!db_run(db, SQL("INSERT OR IGNORE INTO faults VALUES (?, ?, ?)", subject, message, now)))
        return false;
    event_write(db, now, EV_FAULT, KEYS(KEY("subject", subject), KEY("message", message)));
    return true;
}

void fault_clear(struct db *db, int64_t now, const char *subject)
{
    if (!stands(db, subject))
        return;
    db_begin(db);
    if (db_run(db, SQL("DELETE FROM faults WHERE subject = ?", subject)))
        event_write(db, now, EV_FAULT_CLEARED, KEYS(KEY("subject", subject)));
}

void fault_track(struct db *db, int64_t now, const char *subject, const char *problem)
{
    if (problem)
        fault_raise(db, now, subject, problem);
    else
        fault_clear(db, now, subject);
}
