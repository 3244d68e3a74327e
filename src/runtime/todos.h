/* The list of steps that a model keeps for itself, as it last wrote it. */
#pragma once

#include "base/record.h"

struct todos {
    int64_t open, done;
    const char *next;   /* the item in progress, or else the first that is open; may be NULL */
    int64_t written_ms; /* when it last changed */
};
extern const struct shape todos_shape;

enum todo_status { TODO_DROPPED, TODO_PENDING, TODO_IN_PROGRESS, TODO_DONE };

/* The clients share their words for these. One that is not known counts as dropped. */
enum todo_status todo_status_of(const char *word);

/* An item's text as it is kept: one short line, without secrets. NULL if there is none. */
const char *todo_text(struct arena *arena, const char *text);

/* `list` is an array of objects, each with a "status" and its text under `text_key`. */
struct todos todos_of(struct arena *arena, struct json list, const char *text_key, int64_t at_ms);
