/* The one gate that every act passes: a table of acts against guards. docs/gate.md prints it. */
#pragma once

#include "incident/attempt.h"

/* Which guards are closed. {0} has them all open. */
struct facts {
    struct fact {
        bool closed;
        int64_t until_ms;    /* when it opens, if that is known */
        const char *problem; /* what was found, where the guard's name does not say it all */
        struct gap gap;      /* the same, if that lasts */
    } of[GUARD_COUNT];
};

/* Each leaves a guard that is closed already as it is, and does nothing for false, 0 or NULL. */
void facts_close_if(struct facts *facts, enum guard guard, bool closed);
void facts_close_until(struct facts *facts, enum guard guard, int64_t until_ms);
void facts_close_for(struct facts *facts, enum guard guard, const char *problem);
void facts_close_behind(struct facts *facts, enum guard guard, struct gap gap);

/* Closes those that are closed in `more`. */
void facts_add(struct facts *facts, const struct facts *more);

enum ruling { RULING_GO, RULING_WAIT, RULING_NEVER };

struct verdict {
    enum ruling ruling;
    struct failure why; /* FAILURE_GUARD with the first that holds the act back, unless it may go */
};

/* Pure. `ordered` is whether the owner asks for it, as against rouse by itself. */
struct verdict gate_decide(enum act act, bool ordered, const struct facts *facts);

/* Whether that guard, if closed, would hold the act back: so whether it is worth finding out. */
bool gate_heeds(enum act act, bool ordered, enum guard guard);
