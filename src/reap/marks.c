#include "reap/marks.h"

static const struct field fields[] = {
    FIELD(struct mark, session_id),
    FIELD(struct mark, marked_ms),
    ENUM_FIELD(struct mark, guard, guard_names),
    FIELD(struct mark, memory_kb),
    FIELD(struct mark, audited),
};
static const struct table table = {"marks", SHAPE(struct mark, fields)};

struct mark mark_load(struct db *db, struct arena *arena, const char *session_id)
{
    const struct mark *mark =
        table_find(db, arena, &table, SQL("WHERE session_id = ?", session_id));
    return mark ? *mark : (struct mark){.session_id = session_id};
}

void mark_save(struct db *db, struct mark *mark)
{
    struct arena arena = {0};
    struct mark stored = mark_load(db, &arena, mark->session_id);
    if (!record_equal(&table.shape, &stored, mark)) {
        db_begin(db);
        table_save(db, &table, mark);
    }
    arena_free(&arena);
}

void marks_drop(struct db *db, bool all)
{
    if (db_int(db, SQL("SELECT 1 FROM marks")))
        db_run(db, SQL("DELETE FROM marks WHERE ? OR session_id NOT IN (SELECT id FROM sessions "
                       "WHERE alive)",
                       all));
}
