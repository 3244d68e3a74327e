/* Running the tmux program. Used by pane.c and tmux_server.c alone. */
#pragma once

#include "host/tmux.h"

/* The start of every command line: the program, the socket, and UTF-8 output. */
struct strings tmux_argv(struct arena *arena, const struct pane *pane);

/* One argument, protected from tmux's own splitting of commands. */
const char *tmux_word(struct arena *arena, const char *word);

/*
 * Its stdout. Never starts a server. A missing server or target fails so that
 * error_is_missing holds.
 */
const char *tmux_call(struct arena *arena, const struct pane *pane, struct strings words,
                      const char *input, struct error *err);
