/* `rouse goal`: changing a goal's status, and reading back what the client's store shows. */
#pragma once

#include "session/context.h"
#include "session/session.h"

struct goal_change {
    const char *from, *to; /* the client's statuses. With no goal: NULL before, "none" after */
    bool changed;
};

/* Refuses unless the session is live and can safely be spoken to. */
bool goal_steer(const struct context *ctx, const char *session_id, enum goal_verb verb,
                struct goal_change *change, struct error *err);
