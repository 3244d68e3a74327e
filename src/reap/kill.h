/*
 * The one way that rouse ends a session: a fresh look at its process, transcript and screen, the
 * intent committed with its list of processes, and only then the signals. Callers hold locks/sweep
 * and locks/act.
 */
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

/*
 * Looks at the screen, and says what it forbids. It waits that long for a dialog to go. No
 * transaction may be open.
 */
enum guard victim_screen_guard(struct arena *arena, struct victim *victim, int64_t patience_ms);

/*
 * The last check before a kill, as it presses a key: a limit menu is closed, to see whether a
 * draft lies behind it.
 */
enum guard victim_hidden_guard(const struct context *ctx, struct arena *arena,
                               const struct victim *victim);

/* Whether a launch would be possible, were it killed now. No transaction may be open. */
bool victim_can_relaunch(const struct context *ctx, struct arena *arena,
                         const struct victim *victim);

struct kill_order {
    enum death reason;
    int64_t evidence; /* as the killer saw it when it decided */
    bool interrupt;   /* first send Ctrl+C, and give the turn time to close */
};

/*
 * Success means that the signals were sent: the kill stays open while the client outlasts them. A
 * session has one open kill at most, so a second order takes the place of the first.
 */
bool kill_session(const struct context *ctx, struct arena *arena, const struct victim *victim,
                  struct kill_order order, struct error *err);

/* Finishes or abandons the open kills, by what has become of their processes. */
bool kills_settle(const struct context *ctx, struct error *err);

/* How many kills for that reason have started since then. */
int64_t kills_since(struct db *db, enum death reason, int64_t since_ms);
