/* The tables of version 2, and finding sessions in them. */
#include "runtime/opencode/v2/v2.h"

#include "base/clock.h"

/* Rows are changed in place, and a note or two may follow the one that is being written. */
bool opencode2_measure(struct db *db, const char *id, struct changed_session *measure)
{
    struct rows rows = db_query(
        db, SQL("WITH latest AS (SELECT seq, time_updated FROM session_message WHERE session_id ="
                " ?1 ORDER BY seq DESC LIMIT 4) SELECT (SELECT max(seq) FROM latest),"
                " max(time_updated, coalesce((SELECT max(time_updated) FROM latest), 0))"
                " FROM session_v2 WHERE id = ?1",
                id));
    bool found = rows_next(&rows);
    if (found) {
        measure->size = rows_int(&rows, 0);
        measure->modified_ms = rows_int(&rows, 1);
    }
    rows_end(&rows);
    return found;
}

int64_t opencode2_last_turn_ms(struct db *db, const char *id)
{
    return db_int(db,
                  SQL("SELECT max(time_created) FROM session_message WHERE session_id = ?", id));
}

bool opencode2_is_understood(struct db *db)
{
    db_int(db, SQL("SELECT s.parent_id, s.directory, s.title, s.agent, s.model, s.revert,"
                   " s.time_updated, s.time_suspended, s.time_busy, s.time_idle, s.idle_outcome,"
                   " m.session_id, m.type, m.seq, m.time_created, m.time_updated, m.data,"
                   " i.session_id, i.type, i.payload, j.id, j.session_id, j.kind, j.status"
                   " FROM session_v2 AS s, session_message AS m, session_inbox AS i, job AS j"
                   " LIMIT 0"));
    return true;
}

/* A session that was copied from 1.x has never been busy, and is still that version's. */
struct strings opencode2_recent_sessions(struct arena *arena, struct db *db,
                                         struct change_query query, bool *incomplete)
{
    struct strings ids = {0};
    struct rows rows = db_query(
        db, SQL("SELECT id FROM session_v2 WHERE parent_id IS NULL AND time_busy NOT NULL AND id IN"
                " (SELECT session_id FROM session_message WHERE time_created >= ?1 UNION ALL"
                " SELECT id FROM session_v2 WHERE time_suspended NOT NULL AND time_updated >= ?1)",
                query.since_ms));
    while (!*incomplete && rows_next(&rows)) {
        LIST_ADD(arena, &ids, rows_text(&rows, arena, 0));
        *incomplete = query.deadline && deadline_left(query.deadline) == 0;
    }
    rows_end(&rows);
    return ids;
}

struct strings opencode2_family(struct arena *arena, struct db *db, const char *id)
{
    return db_strings(db, arena,
                      SQL("WITH RECURSIVE family(id) AS (SELECT ? UNION SELECT s.id FROM session_v2"
                          " AS s JOIN family ON s.parent_id = family.id WHERE " IS_CLAIMED ")"
                          " SELECT id FROM family",
                          id));
}

struct json opencode2_call(struct arena *arena, struct db *db, const char *message_id,
                           const char *call_id)
{
    const char *call =
        db_text(db, arena,
                SQL("SELECT json_remove(part.value, '$.state.content') FROM session_message AS m,"
                    " json_each(m.data, '$.content') AS part WHERE m.id = ? AND"
                    " json_extract(part.value, '$.id') = ?",
                    message_id, call_id));
    return json_of(arena, text_or(call, ""));
}

#define WORDS_OF_MESSAGE                                                                        \
    "json_each(m.data, '$.content') AS part WHERE json_extract(part.value, '$.type') = 'text' " \
    "AND json_extract(part.value, '$.text') != ''"

const char *opencode2_read_reply(struct arena *arena, const char *path, struct error *err)
{
    struct opencode_place place = opencode_place_of(arena, path);
    struct db *db = opencode_open(arena, place.database, err);
    if (!db)
        return NULL;
    const char *latest = db_text(
        db, arena,
        SQL("SELECT id FROM session_message AS m WHERE session_id = ? AND type ="
            " 'assistant' AND EXISTS (SELECT 1 FROM " WORDS_OF_MESSAGE ") ORDER BY seq DESC",
            place.id));
    struct strings texts = db_strings(
        db, arena,
        SQL("SELECT json_extract(part.value, '$.text') FROM session_message AS m, " WORDS_OF_MESSAGE
            " AND m.id = ?",
            latest));
    return opencode_close(arena, place.database, db, err) ? strings_join(arena, texts, "\n\n")
                                                          : NULL;
}
