/* Output for people: rows in aligned columns. No text given here can steer the terminal. */
#pragma once

#include "session/context.h"

enum tint { TINT_PLAIN, TINT_BOLD, TINT_DIM, TINT_GOOD, TINT_WARN, TINT_BAD };

struct cell {
    const char *text; /* NULL is empty */
    enum tint tint;
};

enum { SHEET_COLUMNS_MAX = 8 };

struct row {
    struct cell cells[SHEET_COLUMNS_MAX];
};

/* Starts as {0}. */
struct sheet {
    struct row *items;
    size_t count;
};

/* SHEET_ROW(arena, &sheet, {"q12", TINT_DIM}, PLAIN(name)) */
#define SHEET_ROW(arena, sheet, ...) LIST_ADD(arena, sheet, (struct row){{__VA_ARGS__}})
#define PLAIN(text)      \
    {                    \
        text, TINT_PLAIN \
    }

/*
 * Prints it, indented, after a blank line and a bold title unless `title` is NULL. Tints show only
 * on a terminal and without NO_COLOR. On a terminal, a row's last cell wraps within its column.
 */
void sheet_print(struct arena *arena, const char *title, struct sheet sheet);

/* Prints a JSON view, unless reading the database for it has failed. */
bool print_view(const struct context *ctx, const char *json, struct error *err);

#define JSON_OPTION                      \
    {                                    \
        "json", NULL, "print the report" \
    }
