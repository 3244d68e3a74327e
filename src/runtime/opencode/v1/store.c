/* opencode's database, which also holds its credentials, and finding sessions in it. */
#include "runtime/opencode/opencode.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/secrets.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

#define DATABASE "opencode.db"
#define MARK "/" DATABASE "#"

enum { ID_BYTES_MAX = 64, VERSION_BYTES_MAX = 40, SUBAGENT_DEPTH_MAX = 4 };

/* A walk looks this far past the last new message, for one that was ended long after it began. */
enum { OLD_MESSAGES_MAX = 32 };

const char *opencode_database(struct arena *arena, const char *root)
{
    return path_join(arena, root, DATABASE);
}

const char *opencode_path(struct arena *arena, const char *root, const char *id)
{
    return text_format(arena, "%s" MARK "%s", root, id);
}

/* An id becomes part of a command line and of a URL. */
bool opencode_is_id(const char *text)
{
    size_t length = 0;
    while (text && isascii(text[length]) && (isalnum(text[length]) || text[length] == '_'))
        length++;
    return length > strlen("ses_") && length <= ID_BYTES_MAX && !text[length];
}

bool opencode_can_read(const char *path)
{
    const char *name = path ? strrchr(path, '/') : NULL;
    return text_starts(name, MARK) && opencode_is_id(name + strlen(MARK));
}

struct opencode_place opencode_place_of(struct arena *arena, const char *path)
{
    const char *name = strrchr(path, '/');
    return (struct opencode_place){text_slice(arena, path, (size_t)(name - path)),
                                   text_copy(arena, name + strlen(MARK))};
}

int64_t opencode_written_ms(struct arena *arena, const char *root)
{
    int64_t file_ms = file_modified_ms(opencode_database(arena, root));
    int64_t wal_ms = file_ms ? file_modified_ms(path_join(arena, root, DATABASE "-wal")) : 0;
    return wal_ms > file_ms ? wal_ms : file_ms;
}

struct db *opencode_open(struct arena *arena, const char *root, struct error *err)
{
    static const char *const tables[] = {"sqlite_master", "session",         "message", "part",
                                         "todo",          "session_message", NULL};
    const char *path = opencode_database(arena, root);
    if (access(path, R_OK) != 0) {
        error_set_errno(err, "%s", path);
        return NULL;
    }
    struct db *db = db_open(arena, path, DB_READ_ONLY, err);
    if (!db)
        return NULL;
    db_allow_only(db, tables);
    db_begin_reading(db);
    if (db_int(db, SQL("SELECT 1 FROM sqlite_master")))
        return db;
    errno = ENOENT;
    if (db_ok(db, err))
        error_set_errno(err, "%s: its tables", path);
    db_close(db);
    return NULL;
}

bool opencode_fail_version(struct arena *arena, const char *root, const char *what,
                           struct error *err)
{
    struct error unknown;
    struct db *db = opencode_open(arena, root, &unknown);
    const char *version =
        db ? db_text(db, arena, SQL("SELECT version FROM session ORDER BY rowid DESC")) : NULL;
    db_close(db);
    version = secrets_remove(arena, text_one_line(arena, version), (struct strings){0});
    return fail(err, EX_DATAERR, "%s: rouse does not understand the database of opencode %s: %s",
                opencode_database(arena, root),
                text_clip(arena, text_or(version, "(it states no version)"), VERSION_BYTES_MAX),
                what);
}

bool opencode_close(struct arena *arena, const char *root, struct db *db, struct error *err)
{
    bool ok = db_ok(db, err), misfit = db_is_misfit(db);
    db_close(db);
    if (!misfit)
        return ok;
    const char *why = err->message + strlen(opencode_database(arena, root)) + strlen(": ");
    return opencode_fail_version(arena, root, text_copy(arena, why), err);
}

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

/* Also notices a version that has begun to keep its conversations in the other table. */
static bool is_understood(struct db *db)
{
    db_int(db, SQL("SELECT s.parent_id, s.project_id, s.directory, s.title, s.permission, s.revert,"
                   " s.time_updated, m.session_id, m.time_created, m.time_updated, m.data,"
                   " p.message_id, p.time_created, p.time_updated, p.data, t.session_id, t.status"
                   " FROM session AS s, message AS m, part AS p, todo AS t LIMIT 0"));
    return !db_int(db, SQL("SELECT 1 FROM sqlite_master WHERE name = 'session_message'")) ||
           !db_int(db, SQL("SELECT 1 FROM (SELECT id FROM session ORDER BY rowid DESC LIMIT 1) AS s"
                           " WHERE NOT EXISTS (SELECT 1 FROM message WHERE session_id = s.id) AND"
                           " EXISTS (SELECT 1 FROM session_message WHERE session_id = s.id AND"
                           " type = 'assistant')"));
}

/* No index goes by time, but messages are numbered as they come, so the new ones are at the end. */
static struct strings recent_sessions(struct arena *arena, struct db *db, struct change_query query,
                                      bool *incomplete)
{
    struct strings ids = {0};
    struct rows rows =
        db_query(db, SQL("SELECT session_id, time_updated FROM message ORDER BY rowid DESC"));
    for (int old = 0; old < OLD_MESSAGES_MAX && !*incomplete && rows_next(&rows);) {
        old = rows_int(&rows, 1) < query.since_ms ? old + 1 : 0;
        const char *id = old ? NULL : rows_text(&rows, arena, 0);
        if (opencode_is_id(id) && !strings_contain(ids, id))
            LIST_ADD(arena, &ids, id);
        *incomplete = query.deadline && deadline_left(query.deadline) == 0;
    }
    rows_end(&rows);
    return ids;
}

struct changed_sessions opencode_find_changes(struct arena *arena, const char *root,
                                              struct change_query query)
{
    struct changed_sessions changes = {0};
    struct error err;
    /* The last sweep may have put off a session whose holder the log had yet to name. */
    query.since_ms -= OPENCODE_LOG_LAG_MS;
    if (!query.every_folder && opencode_written_ms(arena, root) < query.since_ms)
        return changes;
    struct db *db = opencode_open(arena, root, &err);
    if (!db) {
        changes.problem = error_is_missing(&err) ? NULL : text_copy(arena, err.message);
        return changes;
    }
    bool understood = is_understood(db);
    struct strings ids = recent_sessions(arena, db, query, &changes.incomplete);
    LIST_EACH (id, ids) {
        struct changed_session change = {.path = opencode_path(arena, root, *id)};
        if (db_int(db, SQL("SELECT parent_id IS NULL FROM session WHERE id = ?", *id)) &&
            opencode_measure(db, *id, &change))
            LIST_ADD(arena, &changes, change);
    }
    if (!opencode_close(arena, root, db, &err) ||
        (!understood && !opencode_fail_version(arena, root, "its messages have moved", &err)))
        changes.problem = text_copy(arena, err.message);
    return changes;
}

bool opencode_has_changed(const char *path, int64_t modified_ms)
{
    if (!opencode_can_read(path))
        return false;
    struct arena scratch = {0};
    struct opencode_place place = opencode_place_of(&scratch, path);
    struct changed_session now;
    struct error unknown;
    struct db *db = opencode_open(&scratch, place.root, &unknown);
    bool same = db && opencode_measure(db, place.id, &now) && now.modified_ms == modified_ms;
    db_close(db);
    arena_free(&scratch);
    return !same;
}

bool opencode_find_transcript(struct arena *arena, const char *root, const char *id,
                              const char **path, struct error *err)
{
    struct db *db = opencode_open(arena, root, err);
    *path = NULL;
    if (!db)
        return error_is_missing(err);
    if (opencode_is_id(id) && db_int(db, SQL("SELECT 1 FROM session WHERE id = ?", id)))
        *path = opencode_path(arena, root, id);
    return opencode_close(arena, root, db, err);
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
    struct db *db = opencode_open(arena, place.root, err);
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
    return opencode_close(arena, place.root, db, err) ? strings_join(arena, texts, "\n\n") : NULL;
}
