/* Reading what a client has recorded of an attempt. incident/settlement.h judges that. */
#pragma once

#include "act/actor.h"

struct sequel {
    enum settlement settlement;
    enum failure_kind missing; /* why, for SETTLE_MISSING */
    enum fate fate;            /* of its instruction, for SETTLE_DONE */
    const char *session_id;    /* likewise, the one that a newcomer has turned out to be */
};

/* It may run tmux, so no transaction may be open. */
struct sequel effect_read(const struct context *ctx, struct arena *arena,
                          const struct subject *subject, const struct attempt *attempt);
