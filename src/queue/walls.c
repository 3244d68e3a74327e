#include "queue/walls.h"

/* A wall says "Opus" or "Fable 5" where a session says "claude-opus-5": the first word decides. */
#define COVERS_MODEL                \
    " root = ?1 AND (model = '' OR" \
    " instr(lower(?2), lower(substr(model, 1, instr(model || ' ', ' ') - 1))) > 0)"

void wall_raise(struct db *db, const char *root, const struct refusal *refusal, int64_t until_ms)
{
    const char *model = refusal->limit == LIMIT_MODEL ? refusal->model : "";
    if (!model)
        return;
    db_run(db, SQL("INSERT INTO walls VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE"
                   " SET event_ms = excluded.event_ms, until_ms = excluded.until_ms"
                   " WHERE excluded.event_ms >= event_ms",
                   root, model, refusal->event_ms, until_ms));
}

int64_t wall_until(struct db *db, const char *root, const char *model, int64_t now)
{
    return db_int(db, SQL("SELECT max(until_ms) FROM walls WHERE" COVERS_MODEL " AND until_ms > ?3",
                          root, model, now));
}

void walls_note_reply(struct db *db, const char *root, const char *model, int64_t reply_ms)
{
    if (!db_int(db, SQL("SELECT 1 FROM walls WHERE" COVERS_MODEL " AND event_ms < ?3", root, model,
                        reply_ms)))
        return;
    db_begin(db);
    db_run(db,
           SQL("DELETE FROM walls WHERE" COVERS_MODEL " AND event_ms < ?3", root, model, reply_ms));
}

void walls_clear(struct db *db, const char *root)
{
    db_run(db, SQL("DELETE FROM walls WHERE root = ?", root));
}
