/* The variables that a session is started again with, found by their names. */
#pragma once

#include "session/context.h"
#include "session/session.h"

/* What the login shell has said, so that it is not asked twice. Starts with only `arena`. */
struct profile {
    struct arena *arena;
    int64_t wait_ms; /* 0 means as long as a tick can spare */
    int64_t spent_ms;
    const char *shell;
    struct strings asked;
    struct strings variables; /* all that it exports; the first of a name counts */
    bool exhausted;           /* it has no more to say */
    const char *problem;
    bool recalled;   /* the caller has filled it in, and the shell may not be run */
    bool fell_short; /* it then lacked a name */
};

/* Runs the session's shell, unless what that has said tells of all those names. */
void profile_ask(struct profile *profile, const struct recipe *recipe, struct strings names);

/* Each PATH that the shell has given, as one; NULL if none. */
const char *profile_path(struct arena *arena, const struct profile *profile);

/* What the peer's envFile sets, and the top-level one. */
struct env_files {
    struct strings own, common;
};
bool env_files_read(struct arena *arena, const struct config *config, const struct peer *peer,
                    struct env_files *files, struct error *err);

struct environment_sources {
    struct env_files files;
    struct strings inherited; /* the window's */
    struct profile *profile;
    bool thorough; /* the shell is worth running for more than a credential */
};

/* As NAME=value. Beyond what is any window's and the peer's envFile, it has only what it had. */
struct strings environment_gather(struct arena *arena, const struct session *session,
                                  const struct environment_sources *sources);

/* The names of what it can start without, though its owner would want to hear of that. */
struct strings environment_wanted(struct arena *arena, const struct session *session,
                                  const struct peer *peer);

/* Those of them that this environment lacks. */
struct strings environment_lacks(struct arena *arena, const struct session *session,
                                 const struct peer *peer, struct strings environment);
