/*
 * Clients that run on a terminal in a watched folder, and hold no conversation that rouse knows.
 * One that a dialog holds at its start is like that, and is told as a FAULT_DIALOG.
 */
#pragma once

#include "watch/visit.h"

struct sessionless {
    enum runtime_id runtime;
    struct process_info process;
    const char *cwd;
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

/* Whether it has been told as waiting at a dialog. */
bool sessionless_is_at_dialog(const struct context *ctx, const struct sessionless *client);

/*
 * After the visits. It searches on each walk and when a dialog falls due, and may then commit and
 * run tmux, as it does while one that has been told stays open. It presses no key.
 */
void sessionless_follow(struct sweep *sweep);
