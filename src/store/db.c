#include "store/db.h"

#include "base/file.h"
#include "base/secrets.h"

#include <string.h>

enum { BUSY_WAIT_MS = 5000, FOREIGN_BUSY_WAIT_MS = 500 };

struct memory {
    struct arena arena;
    int64_t own_changes, others_version; /* as they stood when the answers were worked out */
    struct {
        struct answer_kept {
            const char *key;
            const void *value;
        } * items;
        size_t count;
    } answers;
};

struct db {
    sqlite3 *handle;
    const char *path;
    int failure; /* the first SQLite code that was not a success */
    struct error error;
    struct memory memory;
};

static void forget(struct db *db)
{
    arena_free(&db->memory.arena);
    db->memory = (struct memory){0};
}

static bool check(struct db *db, int code)
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return true;
    if (!db->failure) {
        db->failure = code;
        int status = code == SQLITE_BUSY ? EX_TEMPFAIL : db_is_corrupt(db) ? EX_DATAERR : EX_IOERR;
        error_set(&db->error, status, "%s: %s", db->path,
                  sqlite3_errcode(db->handle) == code ? sqlite3_errmsg(db->handle)
                                                      : sqlite3_errstr(code));
    }
    return false;
}

/*
 * Even a read-only connection makes a WAL database's -wal and -shm files, and leaves them behind.
 * With no journal beside it the file is whole and at rest, so it is read without them.
 */
static const char *foreign_uri(struct arena *arena, const char *path)
{
    bool at_rest = !file_exists(text_format(arena, "%s-wal", path)) &&
                   !file_exists(text_format(arena, "%s-journal", path));
    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendall(uri, "file:");
    for (const char *c = path; *c; c++)
        sqlite3_str_appendf(uri, "%%%02x", (unsigned char)*c);
    sqlite3_str_appendall(uri, at_rest ? "?immutable=1" : "");
    return text_finish(arena, uri);
}

/* Counting takes a lock for each allocation. It can be switched off only before SQLite's first use.
 */
__attribute__((constructor)) static void skip_memory_statistics(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

struct db *db_open(struct arena *arena, const char *path, enum db_access access, struct error *err)
{
    struct db *db = NEW(arena, struct db);
    db->path = *path ? text_copy(arena, path) : "temporary database";
    int flags = access == DB_READ_ONLY
                    ? SQLITE_OPEN_READONLY | SQLITE_OPEN_URI
                    : SQLITE_OPEN_READWRITE | (access == DB_CREATE ? SQLITE_OPEN_CREATE : 0);
    const char *name = access == DB_READ_ONLY ? foreign_uri(arena, path) : path;
    if (!check(db, sqlite3_open_v2(name, &db->handle, flags | SQLITE_OPEN_NOMUTEX, NULL))) {
        *err = db->error;
        db_close(db);
        return NULL;
    }
    sqlite3_busy_timeout(db->handle, access == DB_READ_ONLY ? FOREIGN_BUSY_WAIT_MS : BUSY_WAIT_MS);
    return db;
}

void db_close(struct db *db)
{
    if (!db || !db->handle)
        return;
    for (sqlite3_stmt *statement; (statement = sqlite3_next_stmt(db->handle, NULL));)
        sqlite3_finalize(statement);
    forget(db);
    sqlite3_close(db->handle);
    db->handle = NULL;
}

bool db_ok(const struct db *db, struct error *err)
{
    if (db->failure)
        *err = db->error;
    return !db->failure;
}

bool db_is_corrupt(const struct db *db)
{
    return db->failure == SQLITE_CORRUPT || db->failure == SQLITE_NOTADB;
}

bool db_is_misfit(const struct db *db)
{
    return db->failure == SQLITE_ERROR || db->failure == SQLITE_AUTH;
}

static int authorize(void *tables, int action, const char *table, const char *column,
                     const char *database, const char *view)
{
    (void)view;
    /* A WITH clause is read with no column and in no database. */
    bool is_stored = action == SQLITE_READ && (database || *text_or(column, ""));
    return is_stored && name_index(tables, table) < 0 ? SQLITE_DENY : SQLITE_OK;
}

void db_allow_only(struct db *db, const char *const *tables)
{
    check(db, sqlite3_set_authorizer(db->handle, authorize, (void *)tables));
}

bool db_is_durable(struct db *db)
{
    return *text_or(sqlite3_db_filename(db->handle, "main"), "") &&
           !db_int(db, SQL("PRAGMA query_only"));
}

void db_copy(struct db *to, struct db *from)
{
    sqlite3_backup *backup = sqlite3_backup_init(to->handle, "main", from->handle, "main");
    check(to, backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to->handle));
    sqlite3_backup_finish(backup);
    forget(to);
}

void db_begin(struct db *db)
{
    if (sqlite3_get_autocommit(db->handle))
        db_run(db, SQL("BEGIN IMMEDIATE"));
}

void db_begin_reading(struct db *db)
{
    if (sqlite3_get_autocommit(db->handle))
        db_run(db, SQL("BEGIN DEFERRED"));
}

bool db_commit(struct db *db, struct error *err)
{
    if (!sqlite3_get_autocommit(db->handle))
        db_run(db, SQL("COMMIT"));
    db_rollback(db);
    return db_ok(db, err);
}

void db_rollback(struct db *db)
{
    if (sqlite3_get_autocommit(db->handle))
        return;
    sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    forget(db);
}

struct value value_int(int64_t number)
{
    return (struct value){.type = VALUE_INT, .number = number};
}

struct value value_optional(int64_t number)
{
    return (struct value){.type = number ? VALUE_INT : VALUE_NULL, .number = number};
}

struct value value_bool(bool flag)
{
    return (struct value){.type = VALUE_BOOL, .number = flag};
}

struct value value_text(const char *text)
{
    return (struct value){.type = text ? VALUE_TEXT : VALUE_NULL, .text = text};
}

struct value value_json(const char *json)
{
    return (struct value){.type = json ? VALUE_JSON : VALUE_NULL, .text = json};
}

struct value value_itself(struct value value)
{
    return value;
}

/*
 * Statements stay prepared until the database closes; a sweep runs the same few
 * for each session.
 */
static sqlite3_stmt *prepare(struct db *db, const char *text)
{
    sqlite3_stmt *statement = NULL;
    while ((statement = sqlite3_next_stmt(db->handle, statement))) {
        if (!sqlite3_stmt_busy(statement) && text_equal(sqlite3_sql(statement), text))
            return statement;
    }
    check(db, sqlite3_prepare_v2(db->handle, text, -1, &statement, NULL));
    return statement;
}

static int bind(sqlite3_stmt *statement, int position, struct value value)
{
    if (value.type == VALUE_NULL)
        return sqlite3_bind_null(statement, position);
    if (value.text)
        return sqlite3_bind_text(statement, position, value.text, -1, SQLITE_TRANSIENT);
    return sqlite3_bind_int64(statement, position, value.number);
}

struct rows db_query(struct db *db, struct sql sql)
{
    struct rows rows = {db, db->failure ? NULL : prepare(db, sql.text)};
    if (rows.statement && (size_t)sqlite3_bind_parameter_count(rows.statement) != sql.count)
        check(db, SQLITE_RANGE);
    for (size_t i = 0; rows.statement && i < sql.count; i++)
        check(db, bind(rows.statement, (int)i + 1, sql.values[i]));
    return rows;
}

bool rows_next(struct rows *rows)
{
    if (!rows->statement)
        return false;
    int code = rows->db->failure ? SQLITE_DONE : sqlite3_step(rows->statement);
    check(rows->db, code);
    if (code != SQLITE_ROW)
        rows_end(rows);
    return code == SQLITE_ROW;
}

void rows_end(struct rows *rows)
{
    if (rows->statement)
        check(rows->db, sqlite3_reset(rows->statement));
    rows->statement = NULL;
}

int64_t rows_int(const struct rows *rows, int column)
{
    return sqlite3_column_int64(rows->statement, column);
}

char *rows_text(const struct rows *rows, struct arena *arena, int column)
{
    return text_copy(arena, (const char *)sqlite3_column_text(rows->statement, column));
}

struct json_span rows_span(const struct rows *rows, int column)
{
    const char *text = text_or((const char *)sqlite3_column_text(rows->statement, column), "");
    return (struct json_span){text, strlen(text)};
}

int64_t db_run(struct db *db, struct sql sql)
{
    for (struct rows rows = db_query(db, sql); rows_next(&rows);)
        continue;
    return db->failure ? 0 : sqlite3_changes(db->handle);
}

void db_run_script(struct db *db, const char *script)
{
    if (!db->failure)
        check(db, sqlite3_exec(db->handle, script, NULL, NULL, NULL));
}

static const struct removal {
    const char *name;
    char *(*remove)(struct arena *, const char *text);
} removals[] = {
    {"without_secrets", secrets_remove_from_old},
    {"error_without_secrets", secrets_remove_from_error},
};

static void call_removal(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    struct arena arena = {0};
    const struct removal *removal = sqlite3_user_data(call);
    const char *text = (const char *)sqlite3_value_text(arguments[count - 1]);
    sqlite3_result_text(call, removal->remove(&arena, text), -1, SQLITE_TRANSIENT);
    arena_free(&arena);
}

void db_offer_secret_removal(struct db *db)
{
    for (size_t i = 0; i < COUNT_OF(removals); i++)
        check(db, sqlite3_create_function(db->handle, removals[i].name, 1, SQLITE_UTF8,
                                          (void *)&removals[i], call_removal, NULL, NULL));
}

int64_t db_last_id(struct db *db)
{
    return sqlite3_last_insert_rowid(db->handle);
}

int64_t db_int(struct db *db, struct sql sql)
{
    struct rows rows = db_query(db, sql);
    int64_t number = rows_next(&rows) ? rows_int(&rows, 0) : 0;
    rows_end(&rows);
    return number;
}

char *db_text(struct db *db, struct arena *arena, struct sql sql)
{
    struct rows rows = db_query(db, sql);
    char *text = rows_next(&rows) ? rows_text(&rows, arena, 0) : NULL;
    rows_end(&rows);
    return text;
}

struct strings db_strings(struct db *db, struct arena *arena, struct sql sql)
{
    struct strings list = {0};
    for (struct rows rows = db_query(db, sql); rows_next(&rows);)
        LIST_ADD(arena, &list, text_or(rows_text(&rows, arena, 0), ""));
    return list;
}

const void *db_remembered(struct db *db, const char *key,
                          const void *(*work_out)(struct db *, struct arena *, const void *about),
                          const void *about)
{
    struct memory *memory = &db->memory;
    int64_t own_changes = sqlite3_total_changes(db->handle);
    int64_t others_version = db_int(db, SQL("PRAGMA data_version"));
    if (own_changes != memory->own_changes || others_version != memory->others_version) {
        forget(db);
        *memory = (struct memory){.own_changes = own_changes, .others_version = others_version};
    }
    LIST_EACH (answer, memory->answers) {
        if (text_equal(answer->key, key))
            return answer->value;
    }
    const void *value = work_out(db, &memory->arena, about);
    LIST_ADD(&memory->arena, &memory->answers,
             (struct answer_kept){text_copy(&memory->arena, key), value});
    return value;
}

struct pairs {
    struct strings keys, values;
};

static const void *read_pairs(struct db *db, struct arena *arena, const void *statement)
{
    struct pairs *pairs = NEW(arena, struct pairs);
    for (struct rows rows = db_query(db, SQL(statement)); rows_next(&rows);) {
        const char *key = rows_text(&rows, arena, 0);
        if (!key)
            continue;
        LIST_ADD(arena, &pairs->keys, key);
        LIST_ADD(arena, &pairs->values, rows_text(&rows, arena, 1));
    }
    return pairs;
}

static bool is_before(const void *item, const void *key)
{
    return strcmp(*(const char *const *)item, key) < 0;
}

static bool is_not_after(const void *item, const void *key)
{
    return strcmp(*(const char *const *)item, key) <= 0;
}

struct strings db_lookup(struct db *db, const char *pairs, const char *key)
{
    const struct pairs *all = db_remembered(db, pairs, read_pairs, pairs);
    if (!key || all->keys.count == 0)
        return (struct strings){0};
    size_t first = LIST_COUNT_WHILE(all->keys, is_before, key);
    return (struct strings){all->values.items + first,
                            LIST_COUNT_WHILE(all->keys, is_not_after, key) - first};
}

static void append_columns(sqlite3_str *sql, const struct shape *shape, const char *prefix)
{
    for (size_t i = 0; i < shape->count; i++) {
        sqlite3_str_appendchar(sql, i > 0, ',');
        sqlite3_str_appendall(sql, prefix);
        sqlite3_str_appendall(sql, shape->fields[i].name);
    }
}

struct rows table_query(struct db *db, const struct table *table, struct sql where)
{
    struct arena arena = {0};
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendall(sql, "SELECT ");
    append_columns(sql, &table->shape, "");
    sqlite3_str_appendf(sql, " FROM %s %s", table->name, where.text);
    where.text = text_finish(&arena, sql);
    struct rows rows = db_query(db, where);
    arena_free(&arena);
    return rows;
}

static void load_field(const struct rows *rows, struct arena *arena, int column,
                       const struct field *field, void *record)
{
    switch (field->type) {
    case FIELD_INT:
        FIELD_IN(record, field, int64_t) = rows_int(rows, column);
        break;
    case FIELD_BOOL:
        FIELD_IN(record, field, bool) = rows_int(rows, column) != 0;
        break;
    case FIELD_TEXT:
        FIELD_IN(record, field, const char *) = rows_text(rows, arena, column);
        break;
    case FIELD_ENUM:
        field_set_enum(field, rows_text(rows, arena, column), record);
        break;
    case FIELD_STRINGS:
    case FIELD_RECORD: {
        struct arena parsing = {0};
        field_decode(arena, field, json_of(&parsing, rows_text(rows, &parsing, column)), record);
        arena_free(&parsing);
        break;
    }
    }
}

bool table_next(struct rows *rows, struct arena *arena, const struct table *table, void *record)
{
    if (!rows_next(rows))
        return false;
    memset(record, 0, table->shape.size);
    for (size_t i = 0; i < table->shape.count; i++)
        load_field(rows, arena, (int)i, &table->shape.fields[i], record);
    return true;
}

void *table_find(struct db *db, struct arena *arena, const struct table *table, struct sql where)
{
    void *record = arena_alloc(arena, table->shape.size);
    struct rows rows = table_query(db, table, where);
    bool found = table_next(&rows, arena, table, record);
    rows_end(&rows);
    return found ? record : NULL;
}

static struct value field_value(struct arena *arena, const struct field *field, const void *record)
{
    switch (field->type) {
    case FIELD_INT:
        return value_int(FIELD_IN(record, field, int64_t));
    case FIELD_BOOL:
        return value_bool(FIELD_IN(record, field, bool));
    case FIELD_TEXT:
        return value_text(FIELD_IN(record, field, const char *));
    case FIELD_ENUM:
        return value_text(field->names[FIELD_IN(record, field, unsigned)]);
    case FIELD_STRINGS:
    case FIELD_RECORD:
        break;
    }
    return value_json(field_encode(arena, field, record));
}

/* An upsert, not a REPLACE, which would also delete rows that clash on other unique indexes. */
static const char *upsert_text(struct arena *arena, const struct table *table)
{
    const struct shape *shape = &table->shape;
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, "INSERT INTO %s (", table->name);
    append_columns(sql, shape, "");
    sqlite3_str_appendall(sql, ") VALUES (");
    append_columns(sql, shape, ":");
    sqlite3_str_appendf(sql, ") ON CONFLICT (%s) DO UPDATE SET ", shape->fields[0].name);
    for (size_t i = 1; i < shape->count; i++)
        sqlite3_str_appendf(sql, "%s%s=:%s", i > 1 ? "," : "", shape->fields[i].name,
                            shape->fields[i].name);
    return text_finish(arena, sql);
}

void table_save(struct db *db, const struct table *table, void *record)
{
    struct arena arena = {0};
    const struct shape *shape = &table->shape;
    struct value *values = arena_alloc(&arena, shape->count * sizeof *values);
    for (size_t i = 0; i < shape->count; i++)
        values[i] = field_value(&arena, &shape->fields[i], record);
    bool needs_key = values[0].type == VALUE_INT && values[0].number == 0;
    if (needs_key)
        values[0].type = VALUE_NULL;
    db_run(db, (struct sql){upsert_text(&arena, table), values, shape->count});
    if (needs_key)
        FIELD_IN(record, &shape->fields[0], int64_t) = db_last_id(db);
    arena_free(&arena);
}
