/* The story of each stop or kill: what, for how long, whether the owner was told, how it ended. */
#pragma once

#include "session/context.h"
#include "session/session.h"

enum ending {
    ENDING_RESUMED,   /* rouse woke it, and the model answered */
    ENDING_RECOVERED, /* it went on without rouse */
    ENDING_QUEUED,
    ENDING_STOPPED, /* it still stands, and rouse will do no more */
    ENDING_CLOSED   /* it is not running, and no work waits in it */
};
enum { ENDING_COUNT = ENDING_CLOSED + 1 };
extern const char *const ending_names[];

/* From the worst to the best. */
enum telling { TELLING_NONE, TELLING_FAILED, TELLING_PENDING, TELLING_SENT };
extern const char *const telling_names[];

struct incident {
    const char *session_id, *personality;
    enum runtime_id runtime;
    const char *kind;   /* a notice's kind, or "death" */
    const char *reason; /* its error type, or the death's name */
    const char *what;   /* "hit a usage limit" */
    int64_t stopped_ms;
    int64_t over_ms; /* when it was seen to go on; 0 if it has not */
    enum ending ending;
    const char *outcome; /* that in words */
    int64_t entry_id;
    enum telling telling;
    int64_t told_ms;
};

struct incidents {
    struct incident *items;
    size_t count;
};

enum { INCIDENTS_MAX = 200 };

/*
 * Those that began, lasted or ended after that time, oldest first: the latest INCIDENTS_MAX of the
 * stops, and as many of the deaths. `more` is set if there were others.
 */
struct incidents incidents_since(const struct context *ctx, int64_t since_ms, bool *more);

/* How long its work stood still, until now if it still does; 0 if none did. */
int64_t incident_down_ms(const struct incident *incident, int64_t now);
