/* What the owner is told to do about a stop. */
#pragma once

#include "incident/move.h"
#include "words/number.h"

/* The one command that helps, and the line that introduces it; `command` is NULL if there is none.
 */
struct advice {
    struct phrase lead; /* "To let rouse try again:" */
    const char *command;
    /* If it takes several operands, its two parts: "rouse wake" and "api". */
    const char *stem, *operand;
    bool is_why; /* it only points to `rouse why` */
};

/* One whose lead reads the same for any number of sessions. */
struct advice advise(const char *lead, const char *command);

struct advice move_advice(const struct context *ctx, const struct standing *it);

/* The tmux session in which rouse has got it going again, or NULL. */
const char *returned_to(const struct context *ctx, const struct standing *it);

/* `rouse answer`, bound to that prompt. */
struct advice answer_advice(const struct context *ctx, const struct session *session,
                            const struct asking *asking);

/* How to get to the session's window. */
struct advice visit_advice(const struct context *ctx, const struct session *session);
