/*
 * What a message lets its reader do: its buttons, and the session or prompt that a reply to it
 * means. Only a holder of locks/notify-flush writes these.
 */
#pragma once

#include "channel/outbox.h"
#include "channel/verb.h"
#include "incident/move.h"

/* How many of its orders may come to nothing before it is closed. */
enum { OFFER_TRIES_MAX = 5 };

struct button {
    int64_t id;
    int64_t offer_id;
    const char *token; /* random, and all that is sent back */
    enum verb verb;
    const char *label;
    const char *words; /* of VERB_CHOOSE, as for answer_parse */
};

struct buttons {
    struct button *items;
    size_t count;
};

enum offer_state {
    OFFER_OPEN,
    OFFER_TAKEN, /* an answer is on its way; if that is not applied, it is open again */
    OFFER_CLOSED
};

struct offer {
    int64_t id; /* its message's */
    int64_t made_ms;
    const char *session_id;    /* NULL if it tells of several stops */
    bool names_others;         /* so a reply may not be meant for that session */
    int64_t incident_id, step; /* the stop that its buttons are for, if it tells of one */
    const char *prompt;        /* the id of the prompt that it shows, if any */
    struct asking asking;
    bool whole; /* it shows all that a yes would allow */

    /* From its first attempt on. */
    const char *topic;
    bool quoted; /* it went with the conversation's words */
    int64_t sends, sent_ms;
    int64_t chat, post_id; /* Telegram's */

    enum offer_state state;
    int64_t closed_ms;
    const char *note;     /* a sentence on what has happened, to end the message with */
    int64_t amend_due_ms; /* 0 if the message shows all that */
};
extern const struct table offer_table;

struct offers {
    struct offer *items;
    size_t count;
};

/* Each returns NULL if there is none. */
struct offer *offer_load(const struct context *ctx, int64_t id);
const struct button *button_find(const struct context *ctx, const char *token);

/* Those that match, as for table_query. */
struct offers offers_where(const struct context *ctx, struct sql where);

void offer_save(struct db *db, struct offer *offer);

/*
 * For a message just queued, about those incidents or else that session, if its topic takes orders.
 */
void offer_make(const struct context *ctx, const struct message *message, struct standings told,
                const char *session_id);

/* Whether its prompt is still open, or its stop is still as it was told. */
bool offer_stands(const struct context *ctx, const struct offer *offer);

/* Whether it went to a group that is now a supergroup, so that it can no longer be amended. */
bool offer_is_left_behind(const struct context *ctx, const struct offer *offer);

/* Whether its Stop still has a point: the session is stopped, or goes on only as rouse woke it. */
bool offer_may_stop(const struct context *ctx, const struct offer *offer);

/* Those that its message is to have now. */
struct buttons offer_buttons(const struct context *ctx, const struct offer *offer);

/* The message's text, and then what has happened or how to answer. */
const char *offer_text(const struct context *ctx, const struct offer *offer, const char *text);

/* What a typed reply to its prompt means. Pure. */
struct meaning offer_read_reply(struct arena *arena, const struct offer *offer, const char *text);
