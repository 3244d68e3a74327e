/*
 * Clients that run in a watched folder and hold no session that the census has found: a new window,
 * one at a dialog before its first prompt, or one that rouse cannot see into.
 */
#pragma once

#include "session/census.h"

struct sessionless {
    enum runtime_id runtime;
    enum client_use use; /* never USE_OTHER */
    struct process process;
    struct pane pane; /* no socket unless it is a window in tmux */
    const char *cwd;
    const struct peer *peer;
    const char *root;              /* as its own environment has it */
    const struct account *account; /* of that root; NULL if the config lacks it */
};

struct sessionless_list {
    struct sessionless *items;
    size_t count;
};

/*
 * `all` is every process. A client with its wrapper and helpers counts once, and one with another
 * user or home folder not at all. It runs no child process.
 */
struct sessionless_list sessionless_find(const struct context *ctx, struct arena *arena,
                                         struct census census, struct processes all);
