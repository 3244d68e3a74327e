/*
 * An incident: the one record of a stretch in which a session does not work. A session has at most
 * one that is open. Notices, entries, wakes, kills, messages and events name it by its id.
 */
#pragma once

#include "incident/attempt.h"
#include "incident/entry.h"
#include "session/context.h"
#include "session/session.h"

enum step_kind { STEP_ERROR, STEP_GOAL, STEP_WAIT, STEP_DEATH, STEP_ACT };
enum { TROUBLE_KINDS = STEP_DEATH };
extern const char *const step_kind_names[];

enum ending {
    ENDING_NONE,
    /* Recovered. */
    ENDING_RESUMED, /* the model answered a wake */
    ENDING_WENT_ON,
    ENDING_IDLE, /* its process ended with no work under way */
    /* Dismissed, by the owner's own act. */
    ENDING_STOPPED,
    ENDING_CANCELLED,
    ENDING_DECLINED,
    ENDING_CLEARED,
    ENDING_CLOSED,
    ENDING_UNWATCHED,
    ENDING_NEWER_RUN, /* of a headless job */
    /* Its process is gone, and the owner was told three days ago. */
    ENDING_LAPSED
};

bool ending_is_recovery(enum ending ending);

/* Why the next move is whose it is: see incident/move.h. These are stored, by name and as bits. */
enum move_reason {
    MOVE_NONE,

    MOVE_CLIENT_WAITS, /* for the reset, after which it goes on by itself */
    MOVE_GOING_ON,     /* it has been prompted or started again, and no answer has come yet */

    MOVE_QUEUED,
    MOVE_OUT_OF_CONFIG, /* the config has only just lost it, as while an editor saves */
    MOVE_MAYBE_SHUTDOWN,

    MOVE_UNWATCHED,
    MOVE_UNARMED,
    MOVE_PAUSED,
    MOVE_HELD,
    MOVE_NO_ANSWER,
    MOVE_WINDOW,
    MOVE_GAVE_UP,
    MOVE_DROPPED,
    MOVE_STOPPED,
    MOVE_ERROR,
    MOVE_GOAL,
    MOVE_PROMPT,
    MOVE_SILENT_TURN,
    MOVE_NOT_PROMPTED,
    MOVE_NOT_QUEUED,
    MOVE_DIED,
    MOVE_STUCK,
    MOVE_CLIENT_RETRIES, /* the client's move */

    MOVE_ANY, /* what format 2 told aloud, for a reason that it did not record */
    MOVE_FAILED,
    MOVE_CANNOT, /* a gap stands in the way of what is queued */
    MOVE_RUNAWAY,
    MOVE_INTERRUPTING /* rouse's move */
};
enum { MOVE_REASON_COUNT = MOVE_INTERRUPTING + 1 };
extern const char *const move_reason_names[];

/* How much of an incident the owner has been given. Only notify/ changes it. */
struct told {
    int64_t step;            /* the latest that a message told of */
    enum move_reason reason; /* what they were last told aloud, while that still holds */
    int64_t aloud_ms;
    int64_t hushed_ms; /* see notify/hush.h */
    int64_t reminded_ms, reminders;
    int64_t seq;        /* its events up to here are covered by a message, or passed over */
    int64_t message_id; /* the first message about it */
    /* The step of a death that the lifeline's count across topics has included. */
    int64_t indexed_step;
};

/* A reopening, a say or an answer that came to nothing. No entry tells of those. */
struct failed_act {
    enum act act;
    struct failure failure;
    int64_t step; /* of the incident; 0 if there has been none */
    int64_t reply_mark_ms, prompt_mark_ms;
    bool over;
};

struct incident {
    int64_t id; /* shown as "i" and the number */
    const char *session_id;
    const char *personality; /* as last known */
    int64_t stopped_ms;
    int64_t times;     /* 1, and one more for each stop soon after recovering */
    int64_t worked_ms; /* how long it worked between those stops */

    int64_t step; /* counts the things that have happened in it and are worth telling */
    enum step_kind step_kind;
    int64_t step_ms;
    int64_t reply_mark_ms, prompt_mark_ms; /* the transcript's, at the latest error or death */

    struct trouble troubles[TROUBLE_KINDS];
    struct asking asking; /* the prompt of its latest wait or death; see incident_asking */
    bool asking_lost;     /* the session died while that prompt was open */
    enum death death;     /* the latest in this stretch, even if the session runs again */
    int64_t died_ms;
    int64_t evidence;
    struct failed_act failed; /* the latest */
    bool gone;                /* no process held the session at the last look */
    int64_t back_ms;          /* when a process was next seen to hold it */

    int64_t looping_ms;   /* since when a job that is run over and over has failed; else 0 */
    int64_t unwatched_ms; /* since when the config has not covered the session */
    /* Entries up to this id belong to earlier steps, and are ignored. */
    int64_t past_entry_id;

    enum ending ending;
    int64_t ended_ms; /* 0 while it is open */
    /* Summaries leave it out: a prompt answered in good time, or one more failed run of a job. */
    bool uncounted;
    bool may_have_news; /* it is open, or its end has not been told or passed over */
    struct told told;
};
extern const struct table incident_table;

struct incidents {
    struct incident *items;
    size_t count;
};

/* Each returns NULL if there is none. */
struct incident *incident_load(struct db *db, struct arena *arena, int64_t id);
struct incident *incident_latest(struct db *db, struct arena *arena, const char *session_id);

/* The entry that says how it stands now. */
struct entry *incident_entry(struct db *db, struct arena *arena, const struct incident *incident);

/* The trouble that says most about it, standing or not; NULL if it is only a death. */
const struct trouble *incident_trouble(const struct incident *incident);

/* Its failed act, if that is the latest step and has not been seen to; else NULL. */
const struct failed_act *incident_failure(const struct incident *incident);

/* Whether the owner has yet to hear of its failed act, whatever has happened since. */
bool incident_failure_is_untold(const struct incident *incident);

/* The prompt that it stands at now, or NULL. */
const struct asking *incident_asking(const struct incident *incident);

/* Whether its latest step is a death at an open prompt. */
bool incident_lost_question(const struct incident *incident);

/* The prompt that its words are about, open or not; NULL if they are about something else. */
const struct asking *incident_asked(const struct incident *incident);

/* When what its words name happened. That is after stopped_ms if it has stopped again since. */
int64_t incident_cause_ms(const struct incident *incident);

/* How long the work has stood still in it; 0 if no work was under way. */
int64_t incident_down_ms(const struct incident *incident, int64_t now);

void incident_save(struct db *db, struct incident *incident);

/*
 * The functions below write the change and its event. *incident is the session's latest, loaded in
 * the open transaction, or {0} if it has none.
 */

/*
 * Records that the session stopped, or stopped in a new way, at that time. That is a step of the
 * open incident, or of one that recovered in the last 30 minutes; else it opens a new one.
 */
void incident_step(const struct context *ctx, struct incident *incident,
                   const struct session *session, enum step_kind kind, int64_t at_ms);

/*
 * Makes the failure a step of the incident, or of a new one if that has ended. `told` is whether
 * the owner has heard of it already.
 */
void incident_add_failure(const struct context *ctx, struct incident *incident,
                          const struct session *session, struct failed_act failed, bool told);

/* The same for an act that has just failed. It loads the session's latest incident itself. */
void incident_note_failure(const struct context *ctx, const struct session *session, enum act act,
                           struct failure failure, bool told);

/* Its failed act, if it has one, has been seen to. That ends an incident which it opened. */
void incident_pass_failure(const struct context *ctx, struct incident *incident,
                           const struct session *session);

/* The owner takes up again what had been dismissed, had lapsed or was idle. */
void incident_reopen(const struct context *ctx, struct incident *incident,
                     const struct session *session);

/* Also withdraws its entry. One whose wake is under way is kept from any further attempt. */
void incident_end(const struct context *ctx, struct incident *incident,
                  const struct session *session, enum ending ending, int64_t at_ms);
