/* A session that the owner has asked for, and that has yet to be started. */
#pragma once

#include "session/context.h"
#include "session/session.h"

struct newcomer {
    enum runtime_id runtime;
    const char *root;
    const char *personality, *cwd; /* its peer's */
};
extern const struct shape newcomer_shape;

/* The names of the folders in which one can be started: the config's, and then those lately used.
 */
struct strings newcomer_places(const struct context *ctx);

/*
 * `place` is one of those, or the id of a session, whose peer and client it then gets. Otherwise
 * the client is the one that the peer has a `command` for, or else the one that was last used.
 */
bool newcomer_choose(const struct context *ctx, const char *place, struct newcomer *newcomer,
                     struct error *err);

/*
 * What stands for it where a stored session would. It has no flags, but the environment of the last
 * of its client in that folder, and a place in tmux beside the owner's other sessions.
 */
struct session *newcomer_session(const struct context *ctx, struct arena *arena,
                                 const struct newcomer *newcomer, const char *id);
