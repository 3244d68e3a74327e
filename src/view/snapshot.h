/* How things stand now: what `rouse status` prints, and snapshot.json. */
#pragma once

#include "incident/control.h"
#include "session/machine.h"
#include "view/needs.h"
#include "view/usage.h"
#include "view/view.h"

struct snapshot {
    struct machine machine;
    struct control control;
    int64_t muted_until_ms;
    bool ticking;
    bool resuming, reaping; /* armed */
    struct needs_list needs;
    struct sessions sessions;
    struct usage_list usage;
    int64_t unwatched;
};

struct snapshot snapshot_take(const struct context *ctx);
const char *snapshot_view(const struct context *ctx, const struct snapshot *snapshot);
