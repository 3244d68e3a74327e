/*
 * An instruction: the owner's answer to one prompt, or a prompt of their own, to say or to start a
 * new session with. It is stored first, and wake/instruct.h asks for its attempts. Only the
 * client's own record says that it is done.
 */
#pragma once

#include "incident/failure.h"
#include "session/context.h"
#include "session/newcomer.h"
#include "session/session.h"

enum instruction_kind { INSTRUCTION_ANSWER, INSTRUCTION_SAY, INSTRUCTION_NEW };
extern const char *const instruction_kind_names[];

enum fate {
    FATE_WAITING, /* no attempt is under way */
    FATE_SENT,    /* an attempt is under way */
    /* The rest are final. */
    FATE_ALLOWED,
    FATE_DENIED,
    FATE_ANSWERED,
    FATE_SAID,
    FATE_AT_TERMINAL, /* the prompt was answered there instead */
    FATE_GONE,        /* the prompt or the conversation went away */
    FATE_NOT_APPLIED, /* see `failure`; the prompt may be answered afresh */
    FATE_UNCONFIRMED, /* it was sent, and the client has recorded nothing either way */
    FATE_CANCELLED
};
extern const char *const fate_names[];

/* Whether the owner got what they asked for. */
bool fate_is_done(enum fate fate);

struct instruction {
    int64_t id; /* shown as "a" or "s", and the number */
    enum instruction_kind kind;
    const char *session_id; /* for a newcomer a made-up one, until its client has given it one */
    struct newcomer newcomer;
    struct asker asker;
    const char *prompt_id; /* of an answer: asking.id */
    struct asking asking;
    struct answer answer;
    const char *text;  /* of a prompt; it loses its secrets when it is final */
    const char *token; /* ends its line */
    enum fate fate;
    struct failure failure; /* what it waits for, or why it came to nothing */
    bool withdrawn;         /* `rouse stop` came during an attempt, so no other will be made */
    bool told;              /* its final fate has been printed, or passed on to be told */
    int64_t created_ms;
    int64_t finished_ms; /* 0 until it is final */
};
extern const struct table instruction_table;

struct instructions {
    struct instruction *items;
    size_t count;
};

/* NULL if there is none. */
struct instruction *instruction_load(struct db *db, struct arena *arena, int64_t id);

/* Those that match, as for table_query. */
struct instructions instructions_where(const struct context *ctx, struct sql where);

/* The answer which that prompt has had, unless it was in vain; or NULL. */
struct instruction *instruction_answering(const struct context *ctx, const char *session_id,
                                          const char *prompt_id);

const char *instruction_label(struct arena *arena, const struct instruction *instruction);

/* The stored session of that id, or else what stands for a newcomer; NULL if there is neither. */
struct session *session_or_newcomer(const struct context *ctx, struct arena *arena, const char *id);

/* The prompt as the client gets it. It cannot be taken for a flag, a subcommand or a command. */
const char *instruction_line(struct arena *arena, const struct instruction *say);

/* An answer is the owner's word of the moment. A say may have to outlast a weekly limit. */
bool instruction_has_expired(const struct instruction *it, int64_t now);

/* The functions below write the change and its event, in a transaction that they leave open. */

/* `given` has its kind, its session or newcomer, its asker, and its asking and answer or its text.
 */
struct instruction *instruction_add(const struct context *ctx, struct instruction given);

/* Returns false, changing nothing, if the stored fate is no longer the one in `it`. */
bool instruction_change(const struct context *ctx, struct instruction *it, enum fate fate,
                        struct failure failure);

/* Cancels the session's that wait, and keeps those that are under way from another attempt. */
void instructions_withdraw(const struct context *ctx, const char *session_id);

/* For a say that has yet to go, those of its live session; else none. */
struct gaps instruction_gaps(const struct context *ctx, const struct instruction *it);
