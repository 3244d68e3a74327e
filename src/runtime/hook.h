/*
 * rouse's hook: a process that a client starts for each prompt, and that can answer it. It waits
 * at a socket in the state folder, and stores nothing. Whoever connects can ask what its prompt
 * is, or ring. A ring carries no answer: it has the hook look for an attempt in the database.
 */
#pragma once

#include "runtime/runtime.h"

/* The words of the command that a client is to run. Installed hooks outlast a release. */
enum { HOOK_PROGRAM, HOOK_VERB, HOOK_STATE_DIR, HOOK_CONFIG, HOOK_HOME, HOOK_WORDS };

/* What is sent to a hook, and what it sends back once it has given the client an answer. */
#define HOOK_SHOW "?"
#define HOOK_RING "!"
#define HOOK_ANSWERED "answered"

const char *hook_folder(struct arena *arena, const char *state_dir);

/* A name for a new hook's socket. Names sort by age. */
const char *hook_name(struct arena *arena, const char *session_id);

/* Sets `hook_folder` and `hooks` in each. A hook counts only if the session's process ran it. */
void hooks_find(struct arena *arena, const char *folder, struct lives lives);

/* Their prompts, the oldest first. It fails if one is there and does not say. */
bool hooks_read(struct arena *arena, const struct live *live, struct calls *prompts,
                struct error *err);

/* As `answer` in the runtime's table. */
bool hook_ring(struct arena *arena, const struct live *live, const char *name, struct error *err);

/* One prompt, inside the hook's own process. */
struct hooked {
    struct live live;
    struct asking asking; /* sealed */
    bool hides;           /* the client shows no dialog for it until the hook has ended */
};

enum hooked_state {
    HOOKED_OPENING, /* the client has yet to record it */
    HOOKED_OPEN,
    HOOKED_OVER /* it was settled some other way, or can no longer be told from one that was */
};

struct hook_start {
    const char *input;          /* as the client gave it, secrets and all; it is not kept */
    struct strings environment; /* likewise */
    struct strings roots;
};

struct runtime_hook {
    const char *client; /* as its users call it */
    const char *reload; /* what they type to have a running session take the hook up */

    /* Where in a root it is kept. Neither of the next two touches what is not rouse's there. */
    const char *(*place)(struct arena *, const char *root);
    bool (*install)(struct arena *, const char *root, struct strings command, struct error *);
    bool (*remove)(struct arena *, const char *root, struct error *);
    /* Whether rouse has put anything there. Sets *command, to no words unless it is whole. */
    bool (*find)(struct arena *, const char *root, struct strings *command);
    /* The settings file that keeps it from running in that folder, which may be NULL; or NULL. */
    const char *(*switched_off)(struct arena *, const char *root, const char *cwd);

    /* NULL unless this is a prompt that the hook may wait at. */
    struct hooked *(*begin)(struct arena *, const struct hook_start *);
    /* Its memory does not grow with the number of calls. */
    enum hooked_state (*follow)(struct arena *, struct hooked *);
    /* What to print for the client, just after `follow` has found it open. */
    const char *(*decide)(struct arena *, const struct hooked *, const struct answer *);
};
