/* What a waiting session asks of its owner, and what the owner can answer. */
#pragma once

#include "base/record.h"
#include "runtime/gap.h"

enum asking_kind {
    ASKING_UNKNOWN, /* a prompt is open, and that is all that could be made out */
    ASKING_PERMISSION,
    ASKING_QUESTION,
    ASKING_PLAN
};
extern const char *const asking_kind_names[];

/* What a permission is for. */
enum permit { PERMIT_TOOL, PERMIT_COMMAND, PERMIT_EDIT, PERMIT_FETCH };

enum { QUESTIONS_MAX = 4, OPTIONS_MAX = 8, ASKING_BYTES_MAX = 32 * 1024 };

struct asked_question {
    const char *text;
    const char *key;                      /* the client's name for it, if it has one */
    struct strings options, descriptions; /* as many of each; a description may be "" */
    bool multiple;                        /* several options may be picked */
};

/* Its texts are as the client has them, less secrets: show them through text_shown(). */
struct asking {
    const char *id; /* of this very prompt, and of no later one; NULL if nothing is asked */
    enum asking_kind kind;
    enum permit permit;
    const char *tool;   /* the client's name for it */
    const char *text;   /* the command, edit or plan in full; NULL for questions */
    const char *reason; /* the model's own account of it, which proves nothing */
    const char *folder; /* where it would be carried out; NULL if that is the session's own */
    const char *agent;  /* what the client calls the subagent that asks, if it says */
    struct asked_question questions[QUESTIONS_MAX];
    bool whole; /* nothing was cut from it or masked in it, and it is known to be this prompt's */
    bool subagent;        /* a subagent asks */
    bool unsandboxed;     /* the command is to run outside the client's sandbox */
    bool takes_reason;    /* its dialog can carry the text of a "no" */
    bool unrecorded_no;   /* a "no" without one only closes the dialog, and leaves no record */
    const char *obstacle; /* why only the terminal can answer it; NULL if rouse can */
    struct gap gap;       /* its session's, which is then the cause behind `obstacle` */
    bool unrecognised;    /* that is because rouse could not make out its dialog; not stored */
    bool contended;       /* another prompt can take its place, and no file would change */
    bool twin;            /* it is about one of several calls, and which is not known */
    const char *hook;     /* the name of the hook that waits at it, if one does */
    int64_t since_ms;
    int64_t place; /* among dialogs that share a `since_ms`, from 1; 0 if it is alone */

    /* The runtime's own: the client's id for the call, and where its record of that is. */
    const char *call, *source;
    int64_t offset;
};
extern const struct shape asking_shape;

size_t asking_questions(const struct asking *asking);

/* Sets `folder`. That may be NULL, or start from the session's. */
void asking_set_folder(struct arena *arena, struct asking *asking, const char *folder,
                       const char *session_folder);

/*
 * A runtime's last step, once it has filled in the rest from the client's raw text. It takes out
 * secrets and cuts what is too long, either of which clears `whole`, and makes the id from `call`,
 * `since_ms`, `place`, the holder's start, what is asked for and where.
 */
void asking_seal(struct arena *arena, struct asking *asking, int64_t holder_start);

/* Adds a question from the common shape: {question, options: [{label, description}]}. */
void asking_add_question(struct arena *arena, struct asking *asking, struct json question,
                         bool multiple);

/* An edit as its path and a diff. Either text may be NULL. */
const char *asking_edit_text(struct arena *arena, const char *path, const char *old_text,
                             const char *new_text);

enum answer_kind {
    ANSWER_YES, /* this once: never a rule, never a wider mode */
    ANSWER_NO,
    ANSWER_CHOICE
};
extern const char *const answer_kind_names[];

struct choice {
    int64_t picked; /* a bit for each option */
    bool own_words; /* the answer's text, beside those or in their place */
};

struct answer {
    enum answer_kind kind;
    const char *text;                     /* one line: why not, or the owner's own words */
    struct choice choices[QUESTIONS_MAX]; /* by question */
};
extern const struct shape answer_shape;

/*
 * Pure. `words` is "yes" or "no", or has one word for each question: an option's label in any case,
 * its number, "#" and its number, or "other" for `text`; where several may be picked, a list of
 * those with commas. No words and a text answer a single question. Fails with EX_REFUSED.
 */
bool answer_parse(struct arena *arena, const struct asking *asking, struct strings words,
                  const char *text, struct answer *answer, struct error *err);

/* The labels picked for one question, and then the owner's own words. */
struct strings answer_labels(struct arena *arena, const struct asking *asking,
                             const struct answer *answer, size_t question);

/* How the client's own record says that a prompt was closed, by whomever. */
enum closing { CLOSING_UNRECORDED, CLOSING_ALLOWED, CLOSING_DENIED, CLOSING_ANSWERED };

struct closure {
    enum closing how;
    const char *answers[QUESTIONS_MAX]; /* by question: a text that holds each label picked */
};

/* Tool calls that a transcript holds no result for: one of them is what a prompt is about. */

/* A prompt's call is among the last things in its file. */
enum { CALLS_TAIL_BYTES = 4 * 1024 * 1024 };

/* Each is the prompt that the call would open, not yet sealed. */
struct calls {
    struct asking *items;
    size_t count;
};

void calls_close(struct calls *calls, const char *call_id);

#define NO_SUCH_CALL "what its screen shows is no call in its transcript"
#define SEVERAL_CALLS "several calls are waiting, and rouse cannot tell which one shows"

/* The only one that the open prompt could be about. With none or several, it has an obstacle. */
struct asking calls_choose(struct calls possible);
