/*
 * Rows as described structs (base/record.h). A column has its field's name; the
 * first is the key.
 */
#pragma once

#include "base/record.h"
#include "store/db.h"

struct table {
    const char *name;
    struct shape shape;
};

/* `where` is what follows "SELECT … FROM table": a WHERE, an ORDER BY, a LIMIT, or "". */
struct rows table_query(struct db *db, const struct table *table, struct sql where);

/* rows_next, loading the row into the record. */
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
