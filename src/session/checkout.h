/* The git checkout that a folder lies in, read from its files. It runs no program. */
#pragma once

#include "base/record.h"

/* Each is NULL where it does not apply. */
struct checkout {
    const char *repository; /* the name of its main folder */
    const char *branch;
    const char *worktree; /* the name of its own folder, if it is a linked worktree */
};
extern const struct shape checkout_shape;

/* NULL if there is none. A home that is kept in git is not the repository of all that lies in it.
 */
const char *checkout_top(struct arena *arena, const char *folder);

struct checkout checkout_of(struct arena *arena, const char *folder);
