/* The fresh reading of a session's process, transcript and screen that comes before any kill. */
#pragma once

#include "reap/guards.h"
#include "session/observation.h"

struct victim {
    struct census census;
    struct observation seen; /* its session has the holder and the evidence of this moment */
    struct candidate candidate;
    struct processes tree; /* the client first */
    int64_t memory_kb;
    const struct pane_view *view;
    enum screen screen;
};

struct candidate candidate_of(const struct context *ctx, struct arena *arena,
                              const struct session *session, const struct peer *peer);

int64_t tree_memory_kb(struct processes tree);

/* Fails unless the session is watched, alive, and in the process that the last sweep recorded. */
bool victim_observe(const struct context *ctx, struct arena *arena, const char *session_id,
                    struct victim *victim, struct error *err);

/* Looks at the screen, and says what it forbids. No transaction may be open. */
enum guard victim_screen_guard(struct arena *arena, struct victim *victim);

/*
 * The last check before a kill, as it presses a key: a limit menu is closed, to see whether a
 * draft lies behind it.
 */
enum guard victim_hidden_guard(const struct context *ctx, struct arena *arena,
                               const struct victim *victim);

/* Whether a launch would be possible, were it killed now. No transaction may be open. */
bool victim_can_relaunch(const struct context *ctx, struct arena *arena,
                         const struct victim *victim);
