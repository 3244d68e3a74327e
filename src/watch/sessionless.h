/*
 * Clients that run on a terminal or as a job in a watched folder, and hold no conversation that
 * rouse knows. watch/dialogs.h and watch/blind.h say which of them are told.
 */
#pragma once

#include "watch/sweep.h"

struct sessionless {
    enum runtime_id runtime;
    struct process_info process;
    enum client_use use;
    const char *cwd;
    const char *root; /* as its own environment has it */
    struct pane pane; /* no socket outside tmux */
};

struct sessionless_list {
    struct sessionless *items;
    size_t count;
};

/*
 * It lists every process, and runs none. It leaves out another home's clients, a window that may
 * show a daemon's thread, and one that rouse has opened and still answers for.
 */
struct sessionless_list sessionless_find(struct sweep *sweep);

/* Whether that one process is such a client. */
bool sessionless_describe(const struct sweep *sweep, const struct process_info *process,
                          struct sessionless *client);
