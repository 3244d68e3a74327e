/*
 * What is not yet committed in a folder. A session can write all of its repository, so git never
 * opens that: it gets a bare one of rouse's making, with the same objects and a copy of the index.
 * No setting or hook of the real one is read, nothing is written there, and no link is followed out
 * of the folder.
 */
#pragma once

#include "base/error.h"
#include "base/text.h"

struct change {
    const char *patch; /* against the last commit, and then the new files; with its secrets */
    size_t files;
    bool cut; /* there is more than `patch` holds */
};

/*
 * `folder` is resolved. `scratch` is a folder of rouse's, which only one run may use at a time.
 * Submodules are left out. It runs git.
 */
bool change_read(struct arena *arena, const char *folder, const char *scratch,
                 struct change *change, struct error *err);
