/* One run's turn at acting: it holds locks/act, and remembers what the run has seen and done. */
#pragma once

#include "incident/instruction.h"
#include "incident/rules.h"
#include "session/launch.h"
#include "session/observation.h"

/* What the machine is like, as far as the guards care. */
struct conditions {
    bool known;
    bool unsettled;
    bool pressure_normal;
    int64_t calm_ticks;
    int64_t sessions; /* that run, or are being started */
};

/* The caller sets the first three. */
struct actor {
    const struct context *ctx;
    bool in_tick; /* this is resume-tick's own step */
    bool at_once; /* drain and restore: one normal reading is calm, and no tick is waited for */

    struct lock lock;
    struct census census; /* see actor_census */
    struct conditions conditions;
    struct profile profile;
    struct strings hung_sockets; /* tmux servers that did not answer */
    struct strings woken;        /* the account of each live session that it has woken */
    bool started;                /* it has started a client */
};

/* For a scheduled run: sets *go_on to whether it got the lock. */
bool actor_try_begin(struct actor *actor, bool *go_on, struct error *err);

/* For the owner's command, which waits for it. */
bool actor_begin(struct actor *actor, struct error *err);

/*
 * Looks and records share transactions, so that a crowd does not cost a commit each. If `ok`, this
 * commits what is open. It releases the lock either way, and returns whether all went well.
 */
bool actor_end(struct actor *actor, bool ok, struct error *err);

/* Who was running when that was last asked. actor_recount asks again. */
struct census actor_census(struct actor *actor);
void actor_recount(struct actor *actor, bool thorough);

/* Read once a run, and again after a start. */
const struct conditions *actor_conditions(struct actor *actor);

/* A session, and the entry or the instruction that wants something done to it, if any. */
struct purpose {
    const char *session_id;
    int64_t entry_id, instruction_id;
};

/* Those, read together. */
struct subject {
    struct observation seen;
    struct entry *entry;
    struct situation situation; /* while that is open */
    struct instruction *instruction;
};

/* As observe_stored, but also for a newcomer, of which there is only its peer to see. */
bool actor_observe(struct actor *actor, struct arena *arena, const char *session_id,
                   struct observation *seen);

/*
 * Observes the session, and then loads the rest in a transaction that it leaves open. An open entry
 * is reviewed, which may end it. Returns false if the session is not known.
 */
bool actor_look(struct actor *actor, struct arena *arena, struct purpose purpose,
                struct subject *subject);

/* How far to go with a request. */
enum depth {
    DEPTH_ACT,
    DEPTH_FORESEE, /* only say what would hold it back if rouse were armed and not paused */
    DEPTH_GLANCE   /* only say what holds it back, as far as that needs no child process */
};

struct act_request {
    enum act act;
    bool ordered; /* by the owner; an instruction and a forced entry always are */
    enum depth depth;
    bool follows_menu;        /* rouse has just closed its limit menu, which is no sign of life */
    const char *token, *line; /* of a wake or a launch */
    enum goal_verb verb;      /* ACT_GOAL */
    const struct attempt *launch;  /* ACT_CLOSE_WINDOW: the one that opened it */
    const struct attempt *cut_off; /* the attempt that this is to finish, if it is not a new one */
};

bool request_is_ordered(const struct act_request *request, const struct subject *subject);
