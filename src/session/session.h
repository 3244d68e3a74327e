/* A conversation as the last sweep saw it. Only a holder of locks/sweep writes these rows. */
#pragma once

#include "runtime/runtime.h"
#include "session/checkout.h"
#include "session/death.h"
#include "session/site.h"
#include "store/db.h"
#include "store/events.h"

enum session_state {
    SESSION_IDLE,
    SESSION_WORKING,
    SESSION_INTERRUPTED,
    SESSION_MUTE,    /* alive, and stopped by an API error */
    SESSION_WAITING, /* a prompt or question is open */
    SESSION_STUCK,   /* see wait_is_stuck; or it goes in circles */
    SESSION_GONE     /* no process holds it: see `death` */
};
extern const char *const session_state_names[];

enum runaway_stage {
    RUNAWAY_GOING,
    RUNAWAY_INTERRUPTED, /* by rouse, and the owner has not prompted it since */
    /* The session was interrupted, and its subagent still repeats itself. */
    RUNAWAY_SURVIVED
};

/* A model that goes in circles. There is none while streak.times is 0. */
struct runaway {
    struct streak streak;
    bool in_subagent;
    enum runaway_stage stage;
    int64_t found_ms; /* by a sweep */
};
extern const struct shape runaway_shape;

/* What the sweeps have seen of a live session's progress. */
struct activity {
    struct runaway runaway;

    /* The client's descendants. */
    int64_t cpu_ms, read_ms; /* their CPU time, and when it was read (since boot) */
    bool busy;
    struct strings children; /* by process_label */

    /* While the session depends on a tool, a subagent, a hook or a background command. */
    int64_t output_ms;         /* their latest output, by the real clock */
    int64_t progress_ms;       /* when a sweep last saw output or CPU use */
    const char *quiet_program; /* once they have been quiet for too long, if it can be told */

    int64_t retry_ms; /* in a silent turn: see struct stirring in runtime/runtime.h */
};

/*
 * The window that shows a daemon's session. It is for the owner to go to:
 * rouse types nothing there.
 */
struct pane_link {
    struct pane pane;
    struct process client;
};

/* What a restart would find of its variables, as names: see session/supply.h. */
struct supply {
    bool checked;
    struct strings unfound, only_in_tmux;
    struct strings unlike_tmux, unlike_profile; /* these have another value there than it has */
    const char *problem;                        /* why the login shell said nothing of them */
    int64_t prompt_ms, files_ms; /* its last prompt then, and the last change to a source */
};

/* What rouse could not do for it, as last found while it was alive: see session/reach.h. */
struct reach {
    struct gaps live;
    struct gap wake, restart;

    /* What the login shell last said: the names of variables, and none of their values. */
    struct strings asked, exported;
    const char *profile_path; /* its PATH, if the client was not to be found without that */
    const char *profile_problem;
    int64_t asked_prompt_ms; /* the transcript's prompt_ms then */
    struct supply supply;
};

struct session {
    const char *id;
    enum runtime_id runtime;
    const char *root;
    const char *path;         /* NULL until it has a transcript */
    const char *cwd;          /* the first one, resolved */
    const char *personality;  /* its peer's name; NULL if it is not watched */
    struct title title;       /* see session/name.h */
    struct checkout checkout; /* as it was when the session last wrote */
    bool job;
    bool is_newcomer; /* it is yet to be started, and is not stored: session/newcomer.h */
    enum session_state state;
    int64_t state_ms;
    int64_t written_ms; /* the transcript's mtime */
    bool alive;
    enum death death;
    int64_t died_ms; /* just after the last moment at which it is known to have run */
    struct loss loss;
    bool out_of_sight; /* it goes on in a process that rouse cannot see, as in a container */
    /* When `rouse stop` was given; a prompt of the owner's from then on lifts it. */
    int64_t stop_mark_ms;
    /* The latest work.ended_ms for which a sweep has decided whether to tell. */
    int64_t judged_ms;
    int64_t evidence;   /* bits of session/evidence.h: the work under way, or at its death */
    const char *cgroup; /* from gauge_cgroup, if it is watched */
    struct activity activity;
    struct live live; /* as last seen */
    struct site site;
    struct pane_link link;
    struct recipe recipe;
    struct reach reach;
    struct transcript transcript;
    /* The id of a prompt that is to be told now, as nobody is at its terminal. */
    const char *unattended_prompt;
    struct asking asking; /* the prompt that is open, or that was when it died */
};
extern const struct table session_table;

struct sessions {
    struct session *items;
    size_t count;
};

/* NULL if there is none. */
struct session *session_load(struct db *db, struct arena *arena, const char *id);

/* The id of the attempt to kill it that rouse has begun and not settled, or 0. */
int64_t session_open_kill(struct db *db, const char *id);

/* The prompt that is open, or NULL. */
const struct asking *session_asking(const struct session *session);

/* Where the owner can see it. It has no socket if that is not known. */
const struct pane *session_pane(const struct session *session);

/* Whether `rouse stop` still holds for it. */
bool session_is_stopped_by_owner(const struct session *session);

/* Whether it may be started again unasked: not by the owner's doing, and rouse knows how it ran. */
bool session_is_restartable(const struct session *session);

/* Whether its last permission mode let it run commands unasked. */
bool session_ran_unguarded(const struct session *session);

/* That of the client which holds it, or last did; NULL if that has not recorded it. */
const char *session_version(const struct session *session);

/* Its client's TZ, or NULL for ours. */
const char *session_zone(const struct session *session);

/* When a live session's next scheduled task or wake-up is to run, or 0. */
int64_t session_next_run_ms(const struct session *session, int64_t now);

/* Whether it died with work under way. Having just been written to is not work. */
bool session_lost_work(const struct session *session);

/*
 * Saves it, and writes the event if its state is not the one it had (`before`, or NULL if new).
 * That state is dated by the stop that began it, where there is one.
 */
void session_save(struct db *db, struct session *session, const struct session *before,
                  int64_t now);

/* For SQL: the ids of the sessions that are alive, stopped or queued. */
#define CURRENT_SESSIONS                                                                          \
    "(SELECT id FROM sessions WHERE alive UNION SELECT session_id FROM incidents WHERE ended_ms " \
    "= 0 UNION SELECT session_id FROM entries WHERE finished_ms = 0)"

/*
 * The ids of those that were open before the last reboot, or loss of a tmux server, and are not
 * now. Losses since that reboot count as one if they were within a day of the last.
 */
struct strings sessions_lost(struct db *db, struct arena *arena);
bool session_is_lost(struct db *db, const struct session *session);

/* The keys of every event about a session. */
struct keys session_keys(struct arena *arena, const struct session *session);

/* Of a kill or death: those, and reason, midWork and workEvidence. */
struct keys death_keys(struct arena *arena, const struct session *session, enum death reason,
                       int64_t evidence);

/* The start of the id, as shown to people. */
const char *session_short_id(struct arena *arena, const char *id);

/* What its client is told of it, to open it in a window with no prompt. */
struct resumption session_resumption(const struct session *session);

/* The shell command with which the owner can resume it by hand. */
const char *session_resume_command(struct arena *arena, const struct session *session);

/* Between turns, it has agents at work in the background that its client can be told to stop. */
bool session_has_agents_to_stop(const struct session *session);
