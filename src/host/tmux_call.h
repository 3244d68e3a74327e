/* Running tmux, always through an explicit socket and with a deadline. */
#pragma once

#include "host/pane.h"
#include "host/process.h"

/* NULL if that PATH has no tmux. */
const char *tmux_in_path(struct arena *arena, const char *search_path);

/* The rest is for host/ alone. */

/* The program, and the flags that name that pane's server. */
struct strings tmux_argv(struct arena *arena, const struct pane *pane);

/* Its stdout. It starts no server; a missing one, or a missing target, is error_is_missing. */
const char *tmux_call(struct arena *arena, const struct pane *pane, struct strings words,
                      const char *input, struct error *err);

/* The number at that place in a line that tmux has printed. */
int64_t tmux_fact(struct strings facts, int index);
