/*
 * SQLite with a sticky error. After a statement fails, later ones do nothing and return no rows,
 * and db_commit and db_ok report that first failure. So code may run statements unchecked, as
 * long as it commits, or asks db_ok, before it acts on what it read.
 */
#pragma once

#include "base/error.h"
#include "base/record.h"
#include "base/text.h"

struct db;

enum db_access {
    DB_CREATE,   /* read and write; made if missing */
    DB_EXISTING, /* read and write */
    DB_READ_ONLY /* another program's database */
};

/* The path "" gives a private, temporary database. The handle lives in the arena. */
struct db *db_open(struct arena *arena, const char *path, enum db_access access, struct error *err);

/* Rolls back any open transaction. NULL is ignored. */
void db_close(struct db *db);

bool db_ok(const struct db *db, struct error *err);
bool db_is_corrupt(const struct db *db);

/* Whether the failure was a statement that its tables do not fit, or that db_allow_only forbids. */
bool db_is_misfit(const struct db *db);

/*
 * No statement may read any other table, even through a view. The list ends with NULL, and lasts.
 */
void db_allow_only(struct db *db, const char *const *tables);

/* Whether writes reach a named file: it is neither private nor open only for queries. */
bool db_is_durable(struct db *db);

/* Replaces the content of `to` with that of `from`. */
void db_copy(struct db *to, struct db *from);

/*
 * BEGIN IMMEDIATE, unless a transaction is already open. None may stay open across
 * a child process.
 */
void db_begin(struct db *db);

/* BEGIN DEFERRED: several reads see one state. It blocks writers, so keep it short. */
void db_begin_reading(struct db *db);

/* Commits if a transaction is open; after any failure, rolls back. */
bool db_commit(struct db *db, struct error *err);
void db_rollback(struct db *db);

/* A parameter of a statement, or the value of an event's key. */
struct value {
    enum { VALUE_NULL, VALUE_INT, VALUE_BOOL, VALUE_TEXT, VALUE_JSON } type;
    int64_t number;
    const char *text;
};

struct value value_int(int64_t number);
struct value value_optional(int64_t number); /* NULL for 0 */
struct value value_bool(bool flag);
struct value value_text(const char *text); /* NULL for NULL */
struct value value_json(const char *json);
struct value value_itself(struct value value);

#define VALUE(x) \
    _Generic((x), char *: value_text, const char *: value_text, bool: value_bool,              \
             struct value: value_itself, default: value_int)(x)

/* A statement with its parameters, as SQL("… WHERE id = ?", id) makes it. */
struct sql {
    const char *text;
    const struct value *values;
    size_t count;
};

#define SQL(...)                                                                           \
    SQL_PICK(__VA_ARGS__, SQL_N, SQL_N, SQL_N, SQL_N, SQL_N, SQL_N, SQL_N, SQL_N, SQL_0, ) \
    (__VA_ARGS__)
#define SQL_PICK(text, a, b, c, d, e, f, g, h, chosen, ...) chosen
#define SQL_0(text) ((struct sql){text, NULL, 0})
#define SQL_N(text, ...)                                                                         \
    ((struct sql){text,                                                                          \
                  (const struct value[]){SQL_VALUES(__VA_ARGS__, "", "", "", "", "", "", "", )}, \
                  SQL_PICK(text, __VA_ARGS__, 8, 7, 6, 5, 4, 3, 2, 1, )})
#define SQL_VALUES(a, b, c, d, e, f, g, h, ...) \
    VALUE(a), VALUE(b), VALUE(c), VALUE(d), VALUE(e), VALUE(f), VALUE(g), VALUE(h)

/* Returns the number of rows changed. */
int64_t db_run(struct db *db, struct sql sql);
void db_run_script(struct db *db, const char *script);

/* Lets a migration call without_secrets(TEXT) and error_without_secrets(TEXT). */
void db_offer_secret_removal(struct db *db);

int64_t db_last_id(struct db *db);

/* The first column of the first row; 0 or NULL if there is none. */
int64_t db_int(struct db *db, struct sql sql);
char *db_text(struct db *db, struct arena *arena, struct sql sql);

/* The first column of every row. */
struct strings db_strings(struct db *db, struct arena *arena, struct sql sql);

/*
 *     for (struct rows rows = db_query(db, SQL(…)); rows_next(&rows);)
 *
 * A loop that leaves early calls rows_end. Open rows block other programs' commits.
 */
struct rows {
    struct db *db;
    sqlite3_stmt *statement;
};

struct rows db_query(struct db *db, struct sql sql);
bool rows_next(struct rows *rows);
void rows_end(struct rows *rows);
int64_t rows_int(const struct rows *rows, int column);
char *rows_text(const struct rows *rows, struct arena *arena, int column);

/* The text where it lies, until the next row. */
struct json_span rows_span(const struct rows *rows, int column);

/*
 * Answers that are kept until the database changes, by this program or another. They are for a
 * question that is asked of each of many rows, and needs all of them. An answer may be freed by the
 * next call of either function, so copy what must last.
 */

/* What `work_out` makes in the arena. `key` tells it from all else that is kept. */
const void *db_remembered(struct db *db, const char *key,
                          const void *(*work_out)(struct db *, struct arena *, const void *about),
                          const void *about);

/* `pairs` selects a key and a value, in the order of the keys. These are the values of that key. */
struct strings db_lookup(struct db *db, const char *pairs, const char *key);

/* Rows as described structs. A column has its field's name; the first is the key. */

struct table {
    const char *name;
    struct shape shape;
};

/* `where` is what follows "SELECT … FROM table": a WHERE, an ORDER BY, a LIMIT, or "". */
struct rows table_query(struct db *db, const struct table *table, struct sql where);

/* rows_next, loading the row into the record. A member that has no column becomes zero. */
bool table_next(struct rows *rows, struct arena *arena, const struct table *table, void *record);

/* The first matching row, or NULL. */
void *table_find(struct db *db, struct arena *arena, const struct table *table, struct sql where);

/* Appends every matching row to a list (base/arena.h) of that record type. */
#define TABLE_LIST(db, arena, table, where, list)               \
    do {                                                        \
        __typeof__(*(list)->items) record_;                     \
        for (struct rows rows_ = table_query(db, table, where); \
             table_next(&rows_, arena, table, &record_);)       \
            LIST_ADD(arena, list, record_);                     \
    } while (0)

/* Inserts the row, or updates the one with its key. An integer key of 0 is assigned here. */
void table_save(struct db *db, const struct table *table, void *record);
