#include "notify/told.h"

#include "base/clock.h"

struct told told_load(struct db *db, const char *topic, const char *subject)
{
    struct told told = {0};
    for (struct rows rows =
             db_query(db, SQL("SELECT told_ms, times FROM told WHERE topic = ? AND subject = ?",
                              topic, subject));
         rows_next(&rows);)
        told = (struct told){rows_int(&rows, 0), rows_int(&rows, 1)};
    return told;
}

void told_save(struct db *db, const char *topic, const char *subject, struct told told)
{
    db_run(db,
           SQL("REPLACE INTO told VALUES (?, ?, ?, ?)", topic, subject, told.told_ms, told.times));
}

bool told_long_ago(struct told told, int64_t now)
{
    int64_t wait = 2 * HOUR_MS;
    for (int64_t i = 1; i < told.times && wait < DAY_MS; i++)
        wait *= 2;
    return told.times == 0 || now - told.told_ms >= (wait < DAY_MS ? wait : DAY_MS);
}
