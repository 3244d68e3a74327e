/*
 * Whose move it is in an incident, why, and what comes next. Every view, metric and message takes
 * its words from here, so none can disagree with another.
 */
#pragma once

#include "incident/attempt.h"
#include "incident/control.h"
#include "incident/incident.h"

enum hand { HAND_NOBODY, HAND_CLIENT, HAND_ROUSE, HAND_OWNER };
extern const char *const hand_names[];

/* The one thing that the owner can do. */
enum help {
    HELP_NONE,
    HELP_ARM,
    HELP_UNPAUSE,
    HELP_WATCH,
    HELP_DOCTOR,
    HELP_DRAIN,
    HELP_WAKE,
    HELP_INTERRUPT,
    HELP_STOP_TURN,
    HELP_MEND_AND_WAKE,
    HELP_REQUEUE,
    HELP_GOAL,
    HELP_STOP,
    HELP_ANSWER,
    HELP_VISIT,
    HELP_RESTORE,
    HELP_RESUME_BY_HAND,
    HELP_SEE_QUEUE
};

struct move {
    enum hand whose; /* nobody's once the incident has ended */
    enum move_reason reason;
    int64_t at_ms;  /* when the client or rouse acts or looks again; 0 if that waits for a gate */
    enum help help; /* always given for the owner's move */
    bool aloud;     /* the owner's move, or a wait of over 6 hours */
};

/* An incident, with all that its move depends on. */
struct standing {
    struct incident incident;
    const struct session *session;
    const struct entry *entry;  /* see incident_entry; may be NULL */
    const struct attempt *wake; /* that entry's latest, while the incident is open; may be NULL */
    const struct attempt *reopening; /* whose window still waits, if that is in the way */
    struct control control;
    int64_t limited_until_ms; /* its account's */
    int64_t turn_ms;          /* see pace_turn_ms */
    int64_t swept_ms;
    struct naps naps;
    bool restorable; /* `rouse restore` would take up its session */
    bool watched;    /* by the config of this run */
    struct move move;
};

struct standings {
    struct standing *items;
    size_t count;
};

/* Pure and total. */
struct move move_of(const struct standing *standing, const struct config *config, int64_t now);

/* Pure: the gap that would keep rouse from carrying out the incident's open entry, if any. */
struct gap standing_gap(const struct standing *it);

/* The same for any entry. */
struct gap entry_gap(const struct context *ctx, const struct entry *entry);

/* Pure: whether interruptStuck has rouse end the turn of a runaway. */
bool is_runaway_to_interrupt(const struct standing *it, const struct config *config);

/* When rouse has promised a wake; 0 if it has not, or that waits for a gate. */
int64_t promised_ms(const struct standing *standing, const struct config *config);

/* Whether rouse is opening an idle session again, or will do so for a say or unasked. */
bool is_to_be_reopened(const struct context *ctx, const struct standing *it);

/* The incidents that match, as for table_query, each with its move. */
struct standings standings_where(const struct context *ctx, struct sql where);

/* The session's latest incident; NULL if it has had none. */
const struct standing *standing_of(const struct context *ctx, const char *session_id);
