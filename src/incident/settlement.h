/* What has become of an attempt, by what its client has recorded. One pure function for all acts.
 */
#pragma once

#include "base/clock.h"
#include "base/naps.h"
#include "incident/attempt.h"

/* What can be seen of an attempt's effect. */
struct effect {
    bool arrived;     /* the client's own record shows it, or the processes do */
    bool rejected;    /* by a hook */
    bool unreadable;  /* that record cannot be read, so its silence says nothing */
    bool hopeless;    /* it can no longer arrive */
    bool may_be_late; /* the client may hold it in a queue, or record it only when a call ends */
    struct naps naps;

    /* Of a wake that has arrived. */
    bool answered;
    bool unjudged; /* the sweep has yet to say how the session stands */
    bool live, interrupted, lost_work;
};

enum settlement {
    SETTLE_WAIT,
    SETTLE_DONE,
    SETTLE_MISSING, /* it has not arrived, and will not */

    /* Only of a wake. */
    SETTLE_DELIVERED,
    SETTLE_SILENT,     /* delivered 10 minutes ago, and no answer */
    SETTLE_REJECTED,   /* by a hook */
    SETTLE_LOST,       /* delivered, but the session ended without an answer */
    SETTLE_DIED_AGAIN, /* answered, but the session has died in its work since */
    SETTLE_INTERRUPTED /* delivered, and the owner stopped it */
};

/* A client shows or records a key or a paste well within this. */
#define KEY_PATIENCE_MS (30 * SECOND_MS)

/* Whether it has had the time that its kind usually needs to arrive. */
bool attempt_is_overdue(const struct attempt *attempt, struct naps naps, int64_t now);

enum settlement settlement_of(const struct attempt *attempt, const struct effect *effect,
                              int64_t now);
