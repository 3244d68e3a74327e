#include "cli/survey.h"

#include "base/clock.h"
#include "watch/watch.h"

#define SURVEY_TIME_MS (10 * SECOND_MS)

bool survey_sessions(const struct context *ctx, struct sessions *sessions, struct error *err)
{
    struct context own = *ctx;
    own.db = NULL;
    own.dry_run = true;
    own.verbose = false;
    own.deadline = deadline_in(SURVEY_TIME_MS);
    *sessions = (struct sessions){0};
    bool ok = watch_survey(&own, err);
    struct strings ids = {0};
    if (ok)
        ids = db_strings(
            own.db, own.arena,
            SQL("SELECT id FROM sessions WHERE cwd IS NOT NULL ORDER BY written_ms DESC"));
    LIST_EACH (id, ids)
        LIST_ADD(own.arena, sessions, *session_load(own.db, own.arena, *id));
    db_close(own.db);
    return ok;
}
