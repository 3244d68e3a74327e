/* An account whose client keeps its figures in a file, and fetches new ones when it is asked. */
#pragma once

#include "session/session.h"
#include "session/usage.h"

/* Only a holder of locks/sweep writes it. */
struct plan {
    const char *root;
    int64_t file_ms; /* the time of that file when it was last read */
    bool logged_in;
    int64_t stated_ms;  /* of its latest figures */
    int64_t asked_ms;   /* when rouse last asked for new ones */
    int64_t unanswered; /* how often it has since they came */
    int64_t blind_ms;   /* since when it has worked with a reserve and no fresh figures, or 0 */
};

struct plan plan_load(struct db *db, struct arena *arena, const char *root);
void plan_save(struct db *db, struct plan *plan);

/* Pure: when to ask next. Each try that brings nothing doubles the wait. */
int64_t plan_next_refresh_ms(const struct plan *plan, struct usage_windows windows,
                             const struct usage_config *config);

/* A watched session whose client and variables can be used for asking. */
struct figures_source {
    const struct session *session;  /* NULL if none has been at work since then */
    enum figures_obstacle obstacle; /* if none of those will do: the least of their obstacles */
};

struct figures_source plan_source(const struct context *ctx, const char *root, int64_t since_ms);

/* Whether its requests count against its account's plan, as far as can be told. */
bool session_uses_plan(const struct session *session);
