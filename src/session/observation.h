/*
 * One fresh look at one session: its holder, transcript, goal and peer. Everything that is decided
 * about a session in one step is decided from one of these. Taking it writes nothing.
 */
#pragma once

#include "session/census.h"
#include "session/session.h"

struct observation {
    const struct session *before; /* its stored row, or NULL */
    struct session session; /* that row with the transcript, folder and peer brought up to date */
    const struct account *account; /* NULL if its root is no longer configured */
    const struct peer *peer;       /* NULL if it is not watched */
    const struct live *live;       /* NULL if no process holds it as its current conversation */
    const struct goal *goal;
    struct naps naps;
    bool replaced;       /* its process has moved on to another conversation */
    bool holder_unknown; /* `live` is NULL only because the search failed, or came too soon */
    const char *unseen;  /* what keeps rouse from telling whether it runs: see session/veil.h */
    bool recorded;       /* the sweep has saved all that this shows */
    bool transcript_gone;
    const char *transcript_problem;
    struct refusals met;    /* new since the stored row */
    enum turn turn;         /* the transcript's, refined by what a live client says */
    bool turn_is_inherited; /* an earlier process left it open, so nobody interrupted it */
    bool turn_is_fresh; /* that refinement is so new that the transcript may still be catching up */
};

/* `session` is a stored row if `stored`, else the little that is known: id, runtime, root, path. */
struct observation observe(const struct context *ctx, struct arena *arena, struct census census,
                           const struct session *session, bool stored);

/* The same for a stored session by id. Returns false if there is no such row. */
bool observe_stored(const struct context *ctx, struct arena *arena, struct census census,
                    const char *id, struct observation *observation);

/* The first thing that could not be checked, or NULL. */
const char *observation_problem(const struct observation *observation);

/* Whether its conversation has moved on since the stored row, though no sweep saw a process. */
bool observation_ran_unseen(const struct observation *seen);

/* For the sweep: a scheduled run that is long overdue becomes the session's stop. */
void observation_note_overdue(struct arena *arena, struct observation *seen, int64_t now);

/* Likewise a transcript that its client could not write on, whose verdict is then not true. */
void observation_note_cut(struct arena *arena, struct observation *seen, int64_t now);

int64_t observation_evidence(const struct observation *observation, int64_t now);

/*
 * Looks at a live session's screen, for which it runs tmux, and fills in the target. `view` is
 * NULL in it if the session has no pane that keys would reach.
 */
bool observation_target(struct arena *arena, const struct observation *observation,
                        struct target *target, struct error *err);

/* The same, but it looks again for that long while no composer shows: see HALF_DRAWN_MS. */
bool observation_await_target(struct arena *arena, const struct observation *observation,
                              int64_t patience_ms, struct target *target, struct error *err);

/* False if it is certain, without a closer look, that no prompt is open. */
bool observation_may_ask(const struct observation *seen);

/* That closer look, which may run tmux. If a prompt is open, the target is filled in too. */
bool observation_asking(struct arena *arena, const struct observation *seen, struct target *target,
                        struct asking *asking, struct error *err);
