/* Whether, where and with what a dead session can be started again. */
#pragma once

#include "host/tmux_window.h"
#include "session/census.h"
#include "session/environment.h"

/* Of rouse's own tmux server, in the state folder. */
#define OWN_SOCKET "tmux"

/* Its old tmux socket if it had one that can still be used, else rouse's own. */
struct launch_site {
    struct pane near;
    bool running;             /* a server answers there */
    struct new_window window; /* without argv; under the names that it had, else its peer's */
};

/* "work", and "tmux session work, window api" */
const char *launch_tmux_session(struct arena *arena, const struct session *session);
const char *launch_site_words(struct arena *arena, const struct session *session);

/* Runs tmux. */
bool launch_site_find(const struct context *ctx, struct arena *arena, const struct session *session,
                      struct launch_site *site, struct error *err);

/* For a session of that account that nothing holds. NULL if there is no account. */
const struct absence *launch_absence(const struct context *ctx, struct arena *arena,
                                     const struct account *account, const struct session *session);

struct launch_request {
    const struct session *session;
    const struct peer *peer;
    const char *prompt;            /* NULL only opens it */
    struct strings inherited;      /* the window's environment; none is how a reboot leaves it */
    struct profile *profile;       /* may be NULL */
    const struct absence *absence; /* NULL unless it is to be started now */
    bool imminent; /* the plan is about to be run, so the client may be asked what it takes */
};

struct launch_plan {
    struct gap gap;        /* with one, the rest is not to be used */
    struct strings before; /* a command that must succeed first, or none */
    struct strings argv;
    bool windowless;              /* `argv` ends once the client's own service has the session */
    bool line_follows;            /* it takes no prompt, which is sent once the session is open */
    struct strings environment;   /* whole; it holds credentials */
    struct strings lost_settings; /* if imminent: the variables that it starts without */
};

/*
 * Runs the owner's login shell for a credential or a program that is nowhere else to be had, and if
 * imminent for any variable. Given an absence it may run tmux.
 */
struct launch_plan launch_plan(struct arena *arena, const struct config *config,
                               struct launch_request request);

/* The plan that a window opened now would make. It may run tmux too. Failure means "unknown". */
bool launch_foresee(const struct context *ctx, struct arena *arena, struct launch_request request,
                    struct launch_plan *plan, struct error *err);

/* What would stop the restart of a live session after a reboot. It may run the login shell. */
struct gap launch_gap_after_reboot(struct arena *arena, const struct config *config,
                                   const struct session *session, const struct peer *peer,
                                   struct profile *profile);
