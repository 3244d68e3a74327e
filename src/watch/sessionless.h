/*
 * Clients that run on a terminal or as a job in a watched folder, and hold no conversation that
 * rouse knows. One that a dialog holds at its start is like that, and is told as a FAULT_DIALOG.
 * For the rest, see watch/blind.h.
 */
#pragma once

#include "watch/visit.h"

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

/* Whether it has been told as waiting at a dialog. */
bool sessionless_is_at_dialog(const struct context *ctx, const struct sessionless *client);

/* Whether it shows one now, or that cannot be told. It may commit, and run tmux. */
bool sessionless_may_show_dialog(const struct context *ctx, const struct sessionless *client);

/*
 * After the visits. It searches on each walk and when a dialog falls due, and may then commit and
 * run tmux, as it does while one that has been told stays open. It presses no key.
 */
void sessionless_follow(struct sweep *sweep);
