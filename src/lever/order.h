/* An order that the owner has given, wherever it came from. */
#pragma once

#include "runtime/runtime.h"
#include "session/context.h"

enum lever {
    LEVER_STOP,  /* target: a peer or session */
    LEVER_WAKE,  /* target: a session; NULL for every stopped one */
    LEVER_PAUSE, /* works with no config, and with ctx->db NULL or unwritable */
    LEVER_RESUME,
    LEVER_MUTE,    /* target: a span such as "2h", or "off"; NULL for the usual span */
    LEVER_CANCEL,  /* target: an entry, or an instruction that waits */
    LEVER_REQUEUE, /* target: an entry; NULL for all that gave up */
    LEVER_RESTORE,
    LEVER_DRAIN,
    LEVER_UNWATCH, /* target: the folder that has just left the config */
    LEVER_GOAL,    /* target: a peer or session */
    LEVER_ANSWER,  /* target: a peer or session */
    LEVER_SAY,     /* target: a session */
    LEVER_NEW,     /* target: as for newcomer_choose */
    LEVER_SHED,    /* target: a peer or session; NULL for all */
    LEVER_MIGRATE
};

struct order {
    enum lever lever;
    struct asker by;
    const char *target;
    bool in_tick;           /* the caller holds locks/resume-tick */
    bool kill;              /* LEVER_STOP */
    bool interrupt;         /* LEVER_STOP, and LEVER_WAKE with a target: end its open turn */
    enum goal_verb verb;    /* LEVER_GOAL */
    const char *account;    /* LEVER_SHED and LEVER_MIGRATE; may be NULL */
    struct strings command; /* LEVER_MIGRATE */

    /* LEVER_ANSWER, LEVER_SAY and LEVER_NEW, which store an instruction (incident/instruction.h).
     */
    struct strings words;  /* of an answer, as for answer_parse */
    const char *text;      /* may be NULL for an answer */
    const char *prompt_id; /* the asking.id that was shown; NULL for the last sweep's */
    /* Asks whether the answer stands for a prompt that was only now shown. NULL if nobody can say.
     */
    bool (*confirm)(struct context *, struct error *);
    bool store_only;         /* resume-tick is to carry it out */
    int64_t *instruction_id; /* is set, unless it is NULL */

    /* Gets each line of the result as it becomes true. */
    void (*reply)(void *listener, const char *line);
    void *listener;
};
