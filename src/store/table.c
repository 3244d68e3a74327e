#include "store/table.h"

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
