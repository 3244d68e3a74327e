/* opencode's databases, which also hold its credentials, and reading one session from them. */
#include "runtime/opencode/opencode.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/secrets.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

#define USUAL_DATABASE "opencode.db"

enum { ID_BYTES_MAX = 64, VERSION_BYTES_MAX = 40 };

static bool is_database(const char *name)
{
    return name_matches(USUAL_DATABASE " opencode-*.db", name) && !strchr(name, '#');
}

bool opencode_list_databases(struct arena *arena, const char *root, struct strings *databases,
                             struct error *err)
{
    struct strings names = {0};
    *databases = (struct strings){0};
    if (!folder_list(arena, root, &names, err))
        return false;
    LIST_EACH (name, names) {
        if (is_database(*name))
            LIST_ADD(arena, databases, path_join(arena, root, *name));
    }
    return true;
}

const char *opencode_log(struct arena *arena, const char *root)
{
    return path_join(arena, root, "log/opencode.log");
}

const char *opencode_path(struct arena *arena, const char *database,
                          const struct opencode_version *version, const char *id)
{
    return text_format(arena, "%s#%s%s", database, id, version->mark);
}

/* An id becomes part of a command line and of a URL. */
bool opencode_is_id(const char *text)
{
    size_t length = 0;
    while (text && isascii(text[length]) && (isalnum(text[length]) || text[length] == '_'))
        length++;
    return length > strlen("ses_") && length <= ID_BYTES_MAX && !text[length];
}

const struct opencode_version *opencode_version_of(const char *path)
{
    return text_ends(path, opencode_2.mark) ? &opencode_2 : &opencode_1;
}

struct opencode_place opencode_place_of(struct arena *arena, const char *path)
{
    const char *mark = strrchr(path, '#');
    const char *database = text_slice(arena, path, (size_t)(mark - path));
    size_t id_length = strlen(mark + 1) - strlen(opencode_version_of(path)->mark);
    return (struct opencode_place){path_parent(arena, database), database,
                                   text_slice(arena, mark + 1, id_length)};
}

bool opencode_can_read(const char *path)
{
    if (!text_starts(path, "/") || !strchr(path_name(path), '#'))
        return false;
    struct arena scratch = {0};
    struct opencode_place place = opencode_place_of(&scratch, path);
    bool can = is_database(path_name(place.database)) && opencode_is_id(place.id);
    arena_free(&scratch);
    return can;
}

const char *opencode_database_of(struct arena *arena, const struct target *target)
{
    return opencode_can_read(target->live->path)
               ? opencode_place_of(arena, target->live->path).database
               : path_join(arena, target->root, USUAL_DATABASE);
}

int64_t opencode_written_ms(struct arena *arena, const char *database)
{
    int64_t file_ms = file_modified_ms(database);
    return file_ms ? later_of(file_ms, file_modified_ms(text_format(arena, "%s-wal", database)))
                   : 0;
}

int64_t opencode_instant(int64_t ms)
{
    return ms > 0 && ms < CLOCK_END_MS ? ms : 0;
}

struct db *opencode_open(struct arena *arena, const char *database, struct error *err)
{
    static const char *const tables[] = {
        "sqlite_master", "json_each",       "session",       "message", "part", "todo",
        "session_v2",    "session_message", "session_inbox", "job",     NULL};
    if (access(database, R_OK) != 0) {
        error_set_errno(err, "%s", database);
        return NULL;
    }
    struct db *db = db_open(arena, database, DB_READ_ONLY, err);
    if (!db)
        return NULL;
    db_allow_only(db, tables);
    db_begin_reading(db);
    if (db_int(db, SQL("SELECT 1 FROM sqlite_master")))
        return db;
    errno = ENOENT;
    if (db_ok(db, err))
        error_set_errno(err, "%s: its tables", database);
    db_close(db);
    return NULL;
}

bool opencode_has_version(struct db *db, const struct opencode_version *version)
{
    return db_int(db, SQL("SELECT 1 FROM sqlite_master WHERE name = ?", version->table));
}

/* Of the latest session, in the newer tables if it has those. */
static const char *stated_version(struct arena *arena, struct db *db)
{
    return opencode_has_version(db, &opencode_2)
               ? db_text(db, arena, SQL("SELECT version FROM session_v2 ORDER BY rowid DESC"))
               : db_text(db, arena, SQL("SELECT version FROM session ORDER BY rowid DESC"));
}

bool opencode_fail_version(struct arena *arena, const char *database, const char *what,
                           struct error *err)
{
    struct error unknown;
    struct db *db = opencode_open(arena, database, &unknown);
    const char *version = db ? stated_version(arena, db) : NULL;
    db_close(db);
    version = secrets_remove(arena, text_one_line(arena, version), (struct strings){0});
    return fail(
        err, EX_DATAERR, "%s: rouse does not understand the database of opencode %s: %s", database,
        text_clip(arena, text_or(version, "(it states no version)"), VERSION_BYTES_MAX), what);
}

bool opencode_close(struct arena *arena, const char *database, struct db *db, struct error *err)
{
    bool ok = db_ok(db, err), misfit = db_is_misfit(db);
    db_close(db);
    if (!misfit)
        return ok;
    const char *why = err->message + strlen(database) + strlen(": ");
    return opencode_fail_version(arena, database, text_copy(arena, why), err);
}

/* One number for both files and the version; 0 while a write could still come with the same time.
 */
static int64_t stamp_of(struct arena *arena, const char *path)
{
    struct opencode_place place = opencode_place_of(arena, path);
    int64_t store_ms = opencode_written_ms(arena, place.database);
    int64_t log_ms = file_modified_ms(opencode_log(arena, place.root));
    bool settled = clock_ms(CLOCK_REALTIME) - later_of(store_ms, log_ms) > 2 * SECOND_MS;
    int64_t stamp = store_ms && settled ? store_ms + log_ms : 0;
    return opencode_version_of(path) == &opencode_1 ? stamp : -stamp;
}

/* Each row has its totals, but for those of early versions. A subagent's count as its parent's. */
static void count_tokens(struct arena *arena, struct db *db, const char *table, const char *id,
                         struct transcript *transcript)
{
    if (!db_int(db, SQL("SELECT instr(sql, 'tokens_cache_write') FROM sqlite_master WHERE name = ?",
                        table)))
        return;
    struct rows rows = db_query(
        db,
        SQL(text_format(arena,
                        "WITH RECURSIVE family(id) AS (SELECT ?1 UNION SELECT s.id FROM %s AS s"
                        " JOIN family ON s.parent_id = family.id) SELECT id = ?1,"
                        " total(tokens_input + tokens_cache_write), total(tokens_cache_read),"
                        " total(tokens_output + tokens_reasoning) FROM %s WHERE id IN (SELECT id"
                        " FROM family) GROUP BY 1",
                        table, table),
            id));
    while (rows_next(&rows))
        *(rows_int(&rows, 0) ? &transcript->tokens : &transcript->subagent_tokens) =
            (struct tokens){.input = rows_int(&rows, 1),
                            .cached = rows_int(&rows, 2),
                            .output = rows_int(&rows, 3)};
}

static bool read_afresh(struct reader *reader, const char *path, opencode_folder *fold,
                        struct error *err)
{
    const struct opencode_version *version = opencode_version_of(path);
    struct opencode_place place = opencode_place_of(reader->arena, path);
    struct transcript *transcript = reader->transcript;
    struct changed_session measure = {0};
    struct db *db = opencode_open(reader->arena, place.database, err);
    if (!db)
        return false;
    const struct opencode_version *other = version == &opencode_1 ? &opencode_2 : &opencode_1;
    bool is_others = !opencode_has_version(db, version) && opencode_has_version(db, other);
    bool found = !is_others && version->measure(db, place.id, &measure);
    /* `fold` sets it only for what a subagent has written. */
    transcript->modified_ms = 0;
    const char *misfit = found ? fold(reader, db, place) : NULL;
    if (!transcript->subagent)
        count_tokens(reader->arena, db, version->table, place.id, transcript);
    transcript->runtime = RUNTIME_OPENCODE;
    transcript->session_id = place.id;
    transcript->size = measure.size;
    transcript->modified_ms =
        later_of(opencode_instant(measure.modified_ms), transcript->modified_ms);
    if (!opencode_close(reader->arena, place.database, db, err))
        return false;
    if (misfit)
        return opencode_fail_version(reader->arena, place.database, misfit, err);
    errno = ENOENT;
    return found || fail_errno(err, "%s", path);
}

bool opencode_read_with(struct arena *arena, const char *path, opencode_folder *fold,
                        struct transcript *transcript, struct refusals *met, struct error *err)
{
    if (!opencode_can_read(path))
        return fail(err, EX_DATAERR, "%s: not a session of opencode", path);
    if (transcript->set_aside)
        return fail_as_too_slow(err, path);
    struct arena scratch = {0};
    struct transcript next = *transcript;
    struct reader reader = {&scratch, &next, .met_reply_ms = next.reply_ms};
    int64_t stamp = stamp_of(&scratch, path);
    bool unchanged = stamp && stamp == transcript->inode;
    bool ok = unchanged || read_afresh(&reader, path, fold, err);
    if (ok && !unchanged) {
        next.inode = stamp;
        record_own(arena, &transcript_shape, &next);
        *transcript = next;
    }
    if (ok && met) {
        *met = (struct refusals){0};
        LIST_EACH (refusal, reader.met) {
            record_own(arena, &refusal_shape, refusal);
            if (reader.met_reply_ms == next.reply_ms)
                LIST_ADD(arena, met, *refusal);
        }
    }
    arena_free(&scratch);
    return ok;
}
