/* Who is running now, and which goals stand, in every configured root. It runs no child process. */
#pragma once

#include "runtime/runtime.h"
#include "session/context.h"

/* In the state folder. A client that runs there only fetches its usage, and is no session. */
#define REFRESH_FOLDER "usage"

/* One runtime root. A problem means "unknown", never "nothing there". */
struct account {
    enum runtime_id runtime;
    const char *root;
    struct lives lives;
    const char *lives_problem;
    bool thorough;  /* as the search for `lives` was */
    bool disk_full; /* only a sweep looks at that */
    struct goals goals;
    const char *goals_problem;
};

struct census {
    struct account *items;
    size_t count;
};

/* The accounts, not yet looked at. */
struct census census_accounts(struct arena *arena, const struct config *config);

/* For `thorough`, see struct live_query. */
void census_survey(const struct context *ctx, struct arena *arena, struct account *account,
                   bool thorough);

struct census census_take(const struct context *ctx, struct arena *arena, bool thorough);

const struct account *census_account(struct census census, enum runtime_id runtime,
                                     const char *root);

/* The holder of a session, under whichever root, or NULL. Sets *account if there is one. */
const struct live *census_holder(struct census census, const char *session_id,
                                 const struct account **account);

/* What a client's process tree must leave out: other sessions, tmux servers and rouse itself. */
struct pids census_fence(struct arena *arena, struct census census, struct processes all);
