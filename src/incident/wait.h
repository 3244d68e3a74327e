/* The stops that leave no error line: a live session waits for too long, or goes in circles. */
#pragma once

#include "incident/incident.h"
#include "session/observation.h"

/* The types of a STEP_WAIT, which are stored and shown by name. */
enum wait {
    WAIT_NONE,
    WAIT_PROMPT,
    WAIT_ORDERED, /* no wait: the owner has ordered an open turn interrupted */
    WAIT_RETRY,   /* the client keeps trying a request again */
    WAIT_RUNAWAY,
    WAIT_SILENT_TURN,
    WAIT_TOOL,
    WAIT_AGENT,
    WAIT_HOOK,
    WAIT_COMMAND
};

extern const char *const wait_names[];

/* WAIT_NONE if it is of any other type. */
enum wait wait_of(const struct trouble *trouble);

/* Whether work that the session depends on has shown no output and no CPU use. */
bool wait_is_on_work(enum wait wait);

/* Whether nothing suggests that such a wait will ever end. A prompt is for the owner to end. */
bool wait_is_stuck(enum wait wait);

/* Whether the client is at fault, and is not just waiting for its owner or obeying them. */
bool wait_is_clients(enum wait wait);

/* Whether it is a runaway that stands, and has not been interrupted. */
bool is_running_away(const struct trouble *trouble);

/* Whether the session is stuck on background work with no turn open, and so can take a line. */
bool is_stuck_between_turns(const struct session *session, const struct incident *incident);

/* The work that the session depends on just now: see wait_is_on_work. Or WAIT_NONE. */
enum wait awaited_work(const struct observation *seen);

/* Whether neither the session nor that work has shown any progress for stuckMinutes. */
bool work_is_quiet(const struct observation *seen, const struct notices_config *config,
                   int64_t now);

/* Whether a turn that depends on no such work has written nothing for silentTurnMinutes. */
bool turn_is_silent(const struct observation *seen, const struct notices_config *config,
                    int64_t now);

/* When the client last tried a request again, or means to; 0 if never. */
int64_t retried_ms(const struct session *session);

/* Pure. It has no key unless the wait has lasted long enough to tell of. */
struct trouble wait_trouble(struct arena *arena, const struct observation *seen,
                            const struct notices_config *config, int64_t now);
