/* Questions to the owner, each of which a flag can answer instead. */
#pragma once

#include "cli/command.h"

struct dialogue {
    struct context *ctx;
    const struct arguments *args; /* with --yes, a question that has a default is not asked */
};

struct question {
    const char *text;
    const char *flags;    /* what answers it, for the error when the input has ended */
    const char *fallback; /* what Enter means; NULL if an answer is needed */
    bool secret;          /* not echoed */
};

/* The answer, without the space around it. */
const char *ask(struct dialogue dialogue, struct question question, struct error *err);

/*
 * The answer's index among `choices`, which ends in NULL; a unique prefix will do.
 * -1 on failure.
 */
int ask_choice(struct dialogue dialogue, struct question question, const char *const *choices,
               struct error *err);

/* *yes is the default, and then the answer. */
bool ask_yes(struct dialogue dialogue, const char *text, const char *flags, bool *yes,
             struct error *err);

/* The same, unless --FLAG or --no-FLAG was given. */
bool ask_flag(struct dialogue dialogue, const char *text, const char *flag, bool *yes,
              struct error *err);
