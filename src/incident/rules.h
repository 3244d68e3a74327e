/*
 * Every decision about an entry, as pure functions of the entry, what was
 * observed, the config and now.
 */
#pragma once

#include "incident/control.h"
#include "incident/entry.h"
#include "incident/incident.h"
#include "incident/settlement.h"
#include "session/session.h"

/* What is true of an entry's session. */
struct situation {
    bool unreadable; /* its root, its holder or its transcript cannot be seen */
    bool unknown;    /* it is unreadable, or no sweep has yet judged its death or error */
    const struct transcript *transcript;
    bool turn_open;
    /* Each is set only if the owner certainly did it, and has not asked for a wake since. */
    bool interrupted;      /* the owner has interrupted its turn */
    bool declined;         /* the owner has cancelled its client's wait for the reset */
    bool stuck;            /* see wait_is_stuck */
    bool needs_compacting; /* its context is full, and its client will not see to that */
    bool live;
    bool live_is_ours; /* it runs in the window of the entry's own launch, or is the job itself */
    enum death death;
    bool restartable;
    bool lost_work; /* it has died, with work under way that a restart would take up */
    bool stale;     /* the transcript is gone, or the process has moved on from it */
    bool successor; /* a newer session has taken over its folder */
    bool unwatched; /* the config does not cover it just now */
    bool unbound, elsewhere, cwd_missing;
    bool goal_to_resume; /* its goal was stalled by an error that rouse waits out */
    int64_t goal_updated_ms;
    bool window_ended; /* the process that a launch started has ended */
    struct naps naps;
};

/* Why a queued entry no longer stands, or DROP_NONE. */
enum drop_reason rule_revalidate(const struct entry *entry, const struct situation *situation);

/* What has become of a wake. An error in answer is not settled here, but by rule_take_error. */
enum settlement rule_settle(const struct entry *entry, const struct attempt *wake,
                            const struct situation *situation, int64_t now);

/* When the next attempt is due after a failed one, or 0 if none is left. */
int64_t rule_next_attempt(const struct entry *entry, const struct config *config, int64_t now);

/* Whether a refusal is a reason to open an entry. */
bool rule_admits_refusal(const struct refusal *refusal, const struct config *config);

/* Whether a dead session's stamp is. */
bool rule_admits_death(const struct session *session);

/* Whether a session that died with no work under way is opened again unasked. */
bool rule_reopens(const struct session *session, const struct config *config);

enum error_effect {
    EFFECT_NONE,
    EFFECT_NEW_WAIT,       /* a new wait: the entry has its cause and due time, and no attempts */
    EFFECT_FAILED_ATTEMPT, /* the wake met an error that is worth another try later */
    EFFECT_NEEDS_OWNER     /* waiting will not cure it */
};

/* Folds a new refusal into the entry. `answers_wake`: it is the answer to our own wake. */
enum error_effect rule_take_error(struct entry *entry, const struct refusal *refusal,
                                  bool answers_wake, const struct config *config, int64_t now);

/* The model that a session would use: the one that was refused, if the owner has since switched. */
const char *rule_model(const struct transcript *transcript);

/* Whether that model's answer, to a request made at that time, shows that this limit has lifted. */
bool rule_limit_has_lifted(const struct entry *entry, const struct trouble *limit,
                           const char *model, int64_t asked_ms);

/* Sets the due time, and with it the TTL and everything that is reported once for a wait. */
void rule_schedule(struct entry *entry, int64_t due_ms, const struct config *config);

/* The act that a queued entry calls for. */
enum act rule_act(const struct entry *entry, const struct situation *situation);

/* Whether rouse will really wake it: it is armed, or the owner has ordered this wake. */
bool rule_may_wake(const struct entry *entry, const struct config *config);

/* Moves the entry behind that guard, crediting its TTL with time spent behind a pause or a limit.
 */
void rule_hold(struct entry *entry, enum guard guard, const struct control *control, int64_t now);

bool rule_expired(const struct entry *entry, int64_t now);
bool rule_overdue(const struct entry *entry, struct naps naps, int64_t now);
