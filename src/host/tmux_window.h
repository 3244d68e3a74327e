/* New tmux windows, and the server and session that they open in. */
#pragma once

#include "host/tmux.h"

/* Sets *running to whether a server answers at the pane's socket. */
bool tmux_is_running(struct arena *arena, const struct pane *near, bool *running,
                     struct error *err);

/* What a new window beside that pane would inherit, as NAME=value. It holds credentials. */
bool tmux_environment(struct arena *arena, const struct pane *near, const char *session_name,
                      struct strings *variables, struct error *err);

/* Whether a server at that socket, or one started there, would be the owner's alone. */
bool tmux_socket_is_usable(struct arena *arena, const char *socket);

struct new_window {
    const char *session, *name;
    const char *number;  /* it gets this one if that is free; may be NULL */
    struct strings argv; /* two words or more, so no shell sees it */
};

/* Opens it in the pane's session if that remains; else in the one of that name, made if need be. */
bool tmux_open_window(struct arena *arena, const struct pane *near, const struct new_window *window,
                      struct error *err);

/*
 * The same on a new server, started so that it outlives a systemd unit that we run in. `settings`,
 * as NAME=value, replace ours in its environment. If .tmux.conf is slow, it succeeds after a few
 * seconds, and the window opens later or never.
 */
bool tmux_start_server(struct arena *arena, const char *socket, struct strings settings,
                       const struct new_window *window, struct error *err);
