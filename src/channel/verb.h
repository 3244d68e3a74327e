/*
 * What an owner can ask for from a chat, and how typed words are taken for it. All of it is pure.
 */
#pragma once

#include "base/text.h"

enum verb {
    VERB_HELP,
    VERB_TEST, /* the button of a test message */
    VERB_STATUS,
    VERB_SUMMARY,
    VERB_USAGE,
    VERB_WHY,
    VERB_SESSIONS,
    VERB_LAST,
    VERB_SCREEN,
    VERB_DIFF,
    VERB_WAKE,
    VERB_STOP,
    VERB_STOP_TURN, /* typed as /interrupt */
    VERB_SAY,
    VERB_NEW,
    VERB_PAUSE,
    VERB_RESUME,
    VERB_MUTE,
    /* These are given by a button or a reply. */
    VERB_INTERRUPT, /* and then wake it */
    VERB_CANCEL,
    VERB_RESTORE,
    VERB_ALLOW,
    VERB_DENY,
    VERB_CHOOSE,
    VERB_WRITE /* the owner's own words in answer to a question */
};
extern const char *const verb_names[];

bool verb_answers(enum verb verb);

/* It changes nothing. */
bool verb_only_looks(enum verb verb);

/* It shows an excerpt of one session. */
bool verb_quotes(enum verb verb);

/* Its target, if it has one, is a session. */
bool verb_takes_session(enum verb verb);

/* It only holds rouse back, and sets nothing going. */
bool verb_holds_back(enum verb verb);

struct meaning {
    enum verb verb;
    const char *target;  /* a session as the owner named it, or its id; NULL for all */
    const char *text;    /* what is said, chosen or written, or the reason for a denial */
    bool lacks_target;   /* so the owner is to be asked which one they mean */
    const char *refusal; /* instead of all that: a sentence on why nothing is done */
};

struct slash_command {
    enum verb verb;
    const char *arguments;
    const char *help; /* NULL ends the table */
};
extern const struct slash_command slash_commands[];

const char *slash_name(enum verb verb);

/* "/wake@some_bot api", taken apart. A part that is missing is NULL. */
struct slash {
    const char *name, *bot, *rest;
};

/* `name` is NULL unless the text starts with a command. A path such as /etc/hosts is none. */
struct slash slash_read(struct arena *arena, const char *text);

/*
 * `session_id` is that of the message which the command was a reply to, or NULL. `places` are the
 * names that /new takes.
 */
struct meaning meaning_of_slash(struct arena *arena, struct slash slash, const char *session_id,
                                struct strings places);

/* "yes", "no", or "no, use make instead". Anything else is refused. */
struct meaning meaning_of_yes_or_no(struct arena *arena, const char *text);

const char *slash_help(struct arena *arena);
