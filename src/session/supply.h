/*
 * Which of a session's variables a restart would find. No value is stored, so this is asked while
 * the session lives, when what it has can be held against what tmux and the login shell would give.
 */
#pragma once

#include "session/environment.h"

/* What tmux has said that a new window would inherit, so that it is not asked twice. Starts as
 * zero. */
struct inheritances {
    struct inheritance {
        const char *place; /* the server's socket, and the tmux session */
        bool known;        /* false if tmux could not be asked */
        bool running;
        struct strings variables;
    } * items;
    size_t count;
};

/*
 * Fills in reach.supply: the first time for all its variables, and then for those that were not
 * found. It may run tmux and the login shell, and changes nothing if it cannot look.
 */
void supply_check(const struct context *ctx, struct arena *arena, struct session *session,
                  const struct peer *peer, struct profile *profile, struct inheritances *asked);

/* Whether something was not found, and a file that could supply it has changed since. */
bool supply_may_have_changed(const struct context *ctx, struct arena *arena,
                             const struct session *session, const struct peer *peer);

/* What a restart would go without. It does not stop one. */
struct gap supply_gap(struct arena *arena, const struct session *session);

/* The names that a restart on a new tmux server is not known to find. */
struct strings supply_lost_with_server(struct arena *arena, const struct session *session);
