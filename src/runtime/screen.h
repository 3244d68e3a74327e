/* A pane's screen as lines, telling what a person typed from the dim hints that a client draws. */
#pragma once

#include "host/tmux.h"
#include "runtime/runtime.h"

/* In both texts a no-break space is a space, and spaces at the end are left off. */
struct screen_row {
    const char *text;
    const char *typed; /* without dim text, or the drawn cursor that sits on its first letter */
};

struct screen_rows {
    struct screen_row *items;
    size_t count;
};

/* Top to bottom, blank lines included, so that cursor_y is an index. */
struct screen_rows screen_rows(struct arena *arena, const struct pane_view *view);

/* Without spaces and line ends, for comparing text that a client may have wrapped anywhere. */
char *screen_squeeze(struct arena *arena, const char *text);

/* The same for a literal, until the end of the block that it is in. */
#define SQUEEZED(words) screen_squeeze_in_place((char[]){words})
char *screen_squeeze_in_place(char *text);

/* The squeezed text of the rows from `first` up to, and not including, `end`. */
char *screen_rows_text(struct arena *arena, struct screen_rows rows, size_t first, size_t end);
char *screen_rows_typed(struct arena *arena, struct screen_rows rows, size_t first, size_t end);
