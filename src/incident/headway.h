/* Whether new work on an account would get anywhere now. */
#pragma once

#include "session/session.h"

enum obstruction { OBSTRUCTION_NONE, OBSTRUCTION_LIMIT, OBSTRUCTION_RESERVE, OBSTRUCTION_ERROR };

struct headway {
    enum obstruction obstruction; /* of several, the last to lift */
    const char *root;
    int64_t until_ms;
};

/*
 * `root` is NULL for the account of the latest headless run in that folder, or, if there has been
 * none, for every account. That run also says which model counts.
 */
struct headway headway_of(const struct context *ctx, const char *root, const char *folder);
