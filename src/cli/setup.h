/* What the files of `rouse setup` share: its questions, each of which a flag can answer. */
#pragma once

#include "cli/command.h"
#include "cli/pair.h"

struct setup {
    struct context *ctx;
    const struct arguments *args;
    bool take_defaults; /* a question that has one is not asked */
};

struct question {
    const char *text;
    const char *flags;    /* what answers it, for the error when the input has ended */
    const char *fallback; /* what Enter means; NULL if an answer is needed */
    bool secret;          /* not echoed */
};

/* The answer, without the space around it. */
const char *ask(struct setup setup, struct question question, struct error *err);

/*
 * The answer's index among `choices`, which ends in NULL; a unique prefix will do.
 * -1 on failure.
 */
int ask_choice(struct setup setup, struct question question, const char *const *choices,
               struct error *err);

/* *yes is the default, and then the answer. */
bool ask_yes(struct setup setup, const char *text, const char *flags, bool *yes, struct error *err);

/* The same, unless --FLAG or --no-FLAG was given. */
bool ask_flag(struct setup setup, const char *text, const char *flag, bool *yes, struct error *err);

/* Refuses a flag that the chosen channel does not take. */
bool check_channel_flags(struct arena *arena, const struct arguments *args, struct error *err);

/* What choosing the lifeline has found out. */
struct lifeline {
    bool was_quoted;      /* messages by the same service could quote until now */
    struct sender sender; /* who used the link, if the chat was found by one */
};

/* Chooses the lifeline, and saves it. */
bool setup_channel(struct setup setup, struct lifeline *lifeline, struct error *err);

/* What its messages may quote, and what may be ordered from there. *phone: all of it. */
bool setup_phone(struct setup setup, struct lifeline lifeline, bool *phone, struct error *err);
