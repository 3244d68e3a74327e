/*
 * The parts of a git repository that are only data, found without its config. Whatever would lead
 * to another repository's files is refused, as a session in a sandbox could read those through it.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct repository {
    const char *top;     /* of its checkout */
    const char *objects; /* a folder with no link in it */
    const char *index;   /* NULL if it has none */
    const char *commit;  /* the id of the one that is checked out; NULL before the first */
    const char *exclude; /* the text of info/exclude */
};

bool repository_find(struct arena *arena, const char *folder, struct repository *repository,
                     struct error *err);

/* Whether it is an ordinary file, with no link on the way to it. */
bool is_plain_file(struct arena *arena, const char *path);
