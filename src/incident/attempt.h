/* One try at an act, of whatever kind. Its row is committed before anything is done. */
#pragma once

#include "incident/failure.h"
#include "session/session.h"

/* All that rouse can do to a session. */
enum act {
    ACT_WAKE,      /* a line that asks it to carry on */
    ACT_GOAL_WAKE, /* the client's own command that resumes a stalled goal */
    ACT_LAUNCH,    /* a restart, with a line that asks it to carry on */
    ACT_REOPEN,    /* a restart with no prompt */
    ACT_NEW,       /* a session that was not there before, with a prompt of the owner's */
    ACT_INTERRUPT, /* to make way for a wake */
    ACT_STOP_TURN, /* an interrupt that no wake follows */
    ACT_PARK,      /* an interrupt to keep the reserve; a wake follows at the reset */
    ACT_COMPACT,
    ACT_SAY,
    ACT_ANSWER,
    ACT_GOAL, /* `rouse goal` */
    ACT_CLOSE_MENU,
    ACT_CLOSE_WINDOW, /* of a restart that failed */
    ACT_REAP,
    ACT_SHED,
    ACT_KILL /* rouse stop --kill */
};
enum { ACT_COUNT = ACT_KILL + 1 };
extern const char *const act_names[];

/* The queue's acts that the model is to answer; those that start a client; those that end one. */
bool act_wakes(enum act act);
bool act_starts(enum act act);
bool act_ends(enum act act);

/* The same three, for SQL. */
#define WAKING_ACTS "('nudge', 'goal', 'launch')"
#define STARTING_ACTS "('launch', 'open', 'new')"
#define ENDING_ACTS "('reap', 'shed', 'kill')"

enum outcome {
    OUTCOME_PENDING,
    OUTCOME_DONE,    /* a wake is done once the model has answered it */
    OUTCOME_REFUSED, /* by the provider or a hook */
    OUTCOME_FAILED,
    OUTCOME_DROPPED /* whatever wanted it has ended, so nobody waits to see */
};

/* How the session stood beforehand, so that the effect can be told from what was there. */
struct baseline {
    int64_t line_ms, rejection_ms; /* the transcript's latest line, and latest rejected prompt */
    int64_t goal_ms;
    enum goal_status goal_status;
    int64_t evidence, reserved_until_ms; /* ACT_PARK */
};

/* Of an act that starts a client. */
struct start {
    struct process process; /* once its window has claimed the attempt */
    struct pane pane;
    struct strings lost_settings; /* variables that the session could not be given again */
    bool windowless;   /* that process hands the session to the client's own service, and ends */
    bool line_follows; /* the client takes its line only once its window is open */
    bool revival;      /* it brings back a session that was killed mid-work */
    bool left;         /* the start failed, but its window now holds an ordinary session */
};

/* Of an act that ends one. */
struct kill {
    enum death reason;
    int64_t evidence; /* of work, before any key or signal */
    int64_t memory_kb;
    const char *boot_id;
    struct process client;
    struct strings processes; /* process_label of the client and each descendant */
};

struct attempt {
    int64_t id;
    enum act act;
    bool ordered; /* by the owner */
    const char *session_id, *root;
    int64_t incident_id, entry_id, instruction_id; /* what it is for; 0 where there is none */
    /* The mark at the end of its line; a launcher finds the attempt by it. */
    const char *token;
    const char *line; /* the text that is sent; NULL for a say, whose instruction has it */
    enum goal_verb verb;
    struct baseline before;
    struct start start;
    struct kill kill;

    int64_t started_ms;
    bool sent;            /* its last key or signal has gone */
    int64_t delivered_ms; /* when the client's record showed it */
    bool silence_reported;
    bool window_kept; /* the pane of its start is set to stay when its program ends */
    enum outcome outcome;
    int64_t ended_ms;
    struct failure failure;
};
extern const struct table attempt_table;

struct attempts {
    struct attempt *items;
    size_t count;
};

/* Each returns NULL if there is none. `where` is as for table_query. */
struct attempt *attempt_load(struct db *db, struct arena *arena, int64_t id);
struct attempt *attempt_where(struct db *db, struct arena *arena, struct sql where);

struct attempts attempts_where(struct db *db, struct arena *arena, struct sql where);

/* Each opens a transaction if none is open. */
void attempt_save(struct db *db, struct attempt *attempt);
void attempt_end(struct db *db, int64_t now, struct attempt *attempt, enum outcome outcome,
                 struct failure failure);

/* The reopening of that session which may yet start its client, or NULL. */
const struct attempt *attempt_reopening(struct db *db, struct arena *arena, const char *session_id);

/* Each counts over the last 24 hours. */
int64_t wakes_today(struct db *db, const char *session_id, int64_t now);
int64_t restarts_today(struct db *db, const char *session_id, int64_t now);

/* How many kills for that reason have started since then. */
int64_t kills_since(struct db *db, enum death reason, int64_t since_ms);

/* How many different entries have had a launch fail since the last good one, or since that id. */
int64_t failed_launches(struct db *db, int64_t after_id);

/* Whether the process that it last ran in was a launch that never took its prompt. */
bool is_failed_launch(struct db *db, const struct session *session);

/* Whether rouse started the session in that pane. */
bool launched_by_rouse(struct db *db, const char *session_id, const struct pane *pane);
