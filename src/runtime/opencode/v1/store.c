/* The tables of 1.x, and finding sessions in them. */
#include "runtime/opencode/v1/v1.h"

#include "base/clock.h"

enum { SUBAGENT_DEPTH_MAX = 4 };

/* A walk looks this far past the last new message, for one that was ended long after it began. */
enum { OLD_MESSAGES_MAX = 32 };

#define LATEST_MESSAGES "FROM message WHERE session_id = ?1 ORDER BY time_created DESC, id DESC"

/*
 * Rows are changed in place, and a few queued prompts may follow the message that is being written.
 */
bool opencode_measure(struct db *db, const char *id, struct changed_session *measure)
{
    struct rows rows = db_query(
        db, SQL("WITH latest AS (SELECT rowid AS number, id, time_updated " LATEST_MESSAGES
                " LIMIT 4) SELECT (SELECT max(number) FROM latest), max(time_updated,"
                " coalesce((SELECT max(time_updated) FROM latest), 0), coalesce((SELECT"
                " max(time_updated) FROM part WHERE message_id IN (SELECT id FROM latest)), 0))"
                " FROM session WHERE id = ?1",
                id));
    bool found = rows_next(&rows);
    if (found) {
        measure->size = rows_int(&rows, 0);
        measure->modified_ms = rows_int(&rows, 1);
    }
    rows_end(&rows);
    return found;
}

int64_t opencode_last_turn_ms(struct db *db, const char *id)
{
    return db_int(db, SQL("SELECT max(time_created) FROM message WHERE session_id = ?", id));
}

/* Also notices a version that has begun to keep its conversations in the other table. */
bool opencode_is_understood(struct db *db)
{
    db_int(db, SQL("SELECT s.parent_id, s.project_id, s.directory, s.title, s.permission, s.revert,"
                   " s.time_updated, m.session_id, m.time_created, m.time_updated, m.data,"
                   " p.message_id, p.time_created, p.time_updated, p.data, t.session_id, t.status"
                   " FROM session AS s, message AS m, part AS p, todo AS t LIMIT 0"));
    return opencode_has_version(db, &opencode_2) ||
           !db_int(db, SQL("SELECT 1 FROM sqlite_master WHERE name = 'session_message'")) ||
           !db_int(db, SQL("SELECT 1 FROM (SELECT id FROM session ORDER BY rowid DESC LIMIT 1) AS s"
                           " WHERE NOT EXISTS (SELECT 1 FROM message WHERE session_id = s.id) AND"
                           " EXISTS (SELECT 1 FROM session_message WHERE session_id = s.id AND"
                           " type = 'assistant')"));
}

/* No index goes by time, but messages are numbered as they come, so the new ones are at the end. */
struct strings opencode_recent_sessions(struct arena *arena, struct db *db,
                                        struct change_query query, bool *incomplete)
{
    struct strings ids = {0};
    struct rows rows =
        db_query(db, SQL("SELECT session_id, time_updated FROM message ORDER BY rowid DESC"));
    for (int old = 0; old < OLD_MESSAGES_MAX && !*incomplete && rows_next(&rows);) {
        old = rows_int(&rows, 1) < query.since_ms ? old + 1 : 0;
        const char *id = old ? NULL : rows_text(&rows, arena, 0);
        if (id && !strings_contain(ids, id) &&
            db_int(db, SQL("SELECT parent_id IS NULL FROM session WHERE id = ?", id)))
            LIST_ADD(arena, &ids, id);
        *incomplete = query.deadline && deadline_left(query.deadline) == 0;
    }
    rows_end(&rows);
    return ids;
}

/* A kill leaves its step open for good, so only the latest one counts. */
static const char *open_step(struct arena *arena, struct db *db, const char *id)
{
    const char *step = NULL;
    struct rows rows = db_query(db, SQL("SELECT id, data " LATEST_MESSAGES, id));
    while (rows_next(&rows)) {
        struct json_span data = rows_span(&rows, 1);
        if (!span_is(span_get(data, "role"), "assistant"))
            continue;
        if (!span_given(span_get(span_from(data, "time"), "completed")))
            step = rows_text(&rows, arena, 0);
        break;
    }
    rows_end(&rows);
    return step;
}

static void add_open_calls(struct arena *arena, struct db *db, const char *id, int depth,
                           struct opencode_calls *calls)
{
    struct rows rows = db_query(db, SQL("SELECT id, time_created, time_updated, data FROM part"
                                        " WHERE message_id = ? ORDER BY id",
                                        open_step(arena, db, id)));
    while (rows_next(&rows)) {
        if (!span_is(span_get(span_from(rows_span(&rows, 3), "state"), "status"), "running"))
            continue;
        struct json part = json_of(arena, rows_text(&rows, arena, 3));
        LIST_ADD(arena, calls,
                 (struct opencode_call){
                     rows_text(&rows, arena, 0), json_text(arena, json_get(part, "callID")), id,
                     text_or(json_text(arena, json_get(part, "tool")), ""), json_get(part, "state"),
                     rows_int(&rows, 1), rows_int(&rows, 2), depth});
        const char *subagent = json_text(arena, json_at(part, "state.metadata.sessionId"));
        if (subagent && depth < SUBAGENT_DEPTH_MAX && !text_equal(subagent, id))
            add_open_calls(arena, db, subagent, depth + 1, calls);
    }
}

struct opencode_calls opencode_open_calls(struct arena *arena, struct db *db, const char *id)
{
    struct opencode_calls calls = {0};
    add_open_calls(arena, db, id, 0, &calls);
    return calls;
}

const char *opencode_read_reply(struct arena *arena, const char *path, struct error *err)
{
    struct opencode_place place = opencode_place_of(arena, path);
    struct db *db = opencode_open(arena, place.database, err);
    if (!db)
        return NULL;
    struct strings texts = db_strings(
        db, arena,
        SQL("WITH words AS (SELECT id, message_id, json_extract(data, '$.text') AS text FROM part"
            " WHERE session_id = ?1 AND json_extract(data, '$.type') = 'text' AND text != '')"
            " SELECT text FROM words WHERE message_id = (SELECT id FROM message WHERE session_id ="
            " ?1 AND json_extract(data, '$.role') = 'assistant' AND json_extract(data, '$.summary')"
            " IS NOT 1 AND id IN (SELECT message_id FROM words) ORDER BY time_created DESC, id "
            "DESC)"
            " ORDER BY id",
            place.id));
    return opencode_close(arena, place.database, db, err) ? strings_join(arena, texts, "\n\n")
                                                          : NULL;
}
