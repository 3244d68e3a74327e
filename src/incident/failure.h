/* Why an act waits, or came to nothing. words/failure.h puts it in words. */
#pragma once

#include "incident/guard.h"
#include "incident/trouble.h"
#include "runtime/gap.h"

enum failure_kind {
    FAILURE_NONE,
    FAILURE_GUARD, /* the gate did not let it pass */
    FAILURE_ERROR, /* `problem` says it all */
    FAILURE_GAP,   /* and so does `gap` */

    /* Of a launch or a reopening. */
    FAILURE_NO_WINDOW,
    FAILURE_CLIENT_ENDED,
    FAILURE_CLIENT_WAITS, /* it runs, but has not got past its start */
    FAILURE_SERVICE,      /* the client's own service did not take the session up */

    /* Of what was sent. */
    FAILURE_NOT_RECORDED,
    FAILURE_GOAL_UNCHANGED,
    FAILURE_IN_COMPOSER,
    FAILURE_PARTLY_IN_COMPOSER,
    FAILURE_STILL_OPEN, /* the prompt that it answered */
    FAILURE_SESSION_ENDED,
    FAILURE_UNANSWERED, /* it arrived, and the session ended before the model answered */
    FAILURE_REFUSED,    /* with `error` */
    FAILURE_HOOK
};

struct failure {
    enum failure_kind kind;
    enum guard guard;
    int64_t until_ms;     /* when that guard opens, if that is known */
    const char *problem;  /* the message of a struct error, or an obstacle: rouse's own words */
    struct gap gap;       /* the cause behind that guard */
    const char *shown;    /* what the session's window or hook said, which only `quote` lets out */
    struct trouble error; /* without the provider's text */
};
extern const struct shape failure_shape;

struct failure failure_of(enum failure_kind kind);

/* FAILURE_ERROR, with secrets taken out; FAILURE_NONE for NULL. */
struct failure failure_of_problem(struct arena *arena, const char *problem);
