/* Whether, where and with what a dead session can be started again. */
#pragma once

#include "session/context.h"
#include "session/session.h"

/* Its old tmux server if that still answers, else rouse's own. */
struct launch_site {
    struct pane near;
    bool running;
};

/* Runs tmux. */
bool launch_site_find(const struct context *ctx, struct arena *arena, const struct session *session,
                      struct launch_site *site, struct error *err);

/*
 * Sets *obstacle to why a launch could not start the session as it was, in words that say the
 * cure, or to NULL. It runs tmux if the session needs credentials. Failure means "unknown".
 */
bool launch_obstacle(const struct context *ctx, struct arena *arena, const struct session *session,
                     const struct peer *peer, const char **obstacle, struct error *err);

struct launch_plan {
    struct strings argv;
    struct strings environment; /* it holds credentials */
};

/*
 * The client's command line and whole environment, given the window's own. Fails
 * with the obstacle.
 */
bool launch_plan(struct arena *arena, const struct session *session, const struct peer *peer,
                 const char *prompt, struct strings inherited, struct launch_plan *plan,
                 struct error *err);
