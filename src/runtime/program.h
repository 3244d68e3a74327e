/* Finding a session's client again, after a reboot or an update has moved it. */
#pragma once

#include "runtime/recipe.h"

/* Fills in `links`, while they are there. fnm makes one for each shell, where a reboot clears it.
 */
void recipe_note_links(struct arena *arena, struct recipe *recipe);

/* Its PATH, with where a link led in place of one that has gone. NULL if it has none. */
const char *recipe_path(struct arena *arena, const struct recipe *recipe);

/*
 * The recorded executable if it is still there and current; else `program` as the session's own
 * PATH, ours, or the usual install folders have it. NULL if it is nowhere.
 */
const char *recipe_find_executable(struct arena *arena, const struct recipe *recipe,
                                   const char *program);

/* The "node" of a script's "#!/usr/bin/env node", if that PATH lacks it; else NULL. */
const char *interpreter_missing(struct arena *arena, const char *executable,
                                const char *search_path);
