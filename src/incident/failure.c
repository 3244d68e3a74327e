#include "incident/failure.h"

#include "base/secrets.h"

static const char *const kind_names[] = {
    [FAILURE_NONE] = "",
    [FAILURE_GUARD] = "guard",
    [FAILURE_ERROR] = "error",
    [FAILURE_GAP] = "gap",
    [FAILURE_NO_WINDOW] = "no-window",
    [FAILURE_CLIENT_ENDED] = "client-ended",
    [FAILURE_CLIENT_WAITS] = "client-waits",
    [FAILURE_SERVICE] = "service",
    [FAILURE_NOT_RECORDED] = "not-recorded",
    [FAILURE_GOAL_UNCHANGED] = "goal-unchanged",
    [FAILURE_IN_COMPOSER] = "in-composer",
    [FAILURE_PARTLY_IN_COMPOSER] = "partly-in-composer",
    [FAILURE_STILL_OPEN] = "still-open",
    [FAILURE_SESSION_ENDED] = "session-ended",
    [FAILURE_UNANSWERED] = "unanswered",
    [FAILURE_REFUSED] = "refused",
    [FAILURE_HOOK] = "hook",
    NULL,
};

static const struct field fields[] = {
    ENUM_FIELD(struct failure, kind, kind_names),
    ENUM_FIELD(struct failure, guard, guard_names),
    FIELD(struct failure, until_ms),
    FIELD(struct failure, problem),
    RECORD_FIELD(struct failure, gap, &gap_shape),
    FIELD(struct failure, shown),
    RECORD_FIELD(struct failure, error, &trouble_shape),
};
const struct shape failure_shape = SHAPE(struct failure, fields);

struct failure failure_of(enum failure_kind kind)
{
    return (struct failure){.kind = kind};
}

struct failure failure_of_problem(struct arena *arena, const char *problem)
{
    return (struct failure){
        .kind = problem ? FAILURE_ERROR : FAILURE_NONE,
        .problem = secrets_remove(arena, text_copy(arena, problem), (struct strings){0})};
}
