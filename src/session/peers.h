/* Which peer a folder belongs to. */
#pragma once

#include "config/config.h"

/*
 * The peer whose folder is `cwd` (resolved) or its nearest ancestor. A folder fewer than three
 * levels deep, such as a home, claims only itself. Under watchAll any other folder gets a peer of
 * its own, made in the arena; otherwise NULL.
 */
const struct peer *peer_of(struct arena *arena, const struct config *config, const char *cwd);

bool peer_claims_subfolders(const char *cwd);

/* False if its `machine` names another host. "box" and "box.example.org" are one. */
bool peer_is_here(struct arena *arena, const struct peer *peer);
