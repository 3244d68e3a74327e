/*
 * What a message lets its reader do: its buttons, and the session or prompt that a reply to it
 * means. Only a holder of locks/notify-flush writes these, except to use up a shortcut.
 */
#pragma once

#include "channel/payload.h"
#include "channel/verb.h"
#include "incident/move.h"
#include "words/passage.h"

/* How many of its orders may come to nothing before it is closed. */
enum { OFFER_TRIES_MAX = 5 };

struct button {
    int64_t id;
    int64_t offer_id;
    const char *token; /* random, and all that is sent back */
    enum verb verb;
    const char *label;
    const char *words;  /* of VERB_CHOOSE, as for answer_parse; or a prompt, until that is sent */
    const char *target; /* of a shortcut */
};

/* A shortcut stands for a typed command, whatever becomes of its offer. */
bool button_is_shortcut(const struct button *button);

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
    int64_t id; /* its message's; below 0 for the reply to an order, or a test */
    int64_t made_ms;
    const char *session_id;    /* NULL if it tells of several stops */
    const char *place;         /* the folder in which a reply to it starts a new session */
    bool names_others;         /* it also tells of other sessions, so a reply to it goes to none */
    int64_t incident_id, step; /* the stop that its buttons are for, if it tells of one */
    int64_t finished_ms;       /* or else the end of the unfinished work that they are for */
    const char *prompt;        /* the id of the prompt that it shows, if any */
    struct asking asking;
    bool whole; /* it shows all that a yes would allow */
    bool has_only_shortcuts;
    enum verb advised; /* the button that does what its message ends by advising; else VERB_HELP */

    /* From its first attempt on. */
    const char *topic;
    bool quoted; /* it went with the conversation's words */
    int64_t sends, sent_ms;
    int64_t chat, post_id; /* Telegram's */
    bool in_parts; /* its prompt is too long for its message, and goes as offer_prompt_parts */
    struct strings earlier_posts; /* the number of each part but the last, once it is delivered */

    enum offer_state state;
    int64_t closed_ms;
    const char *note;          /* a sentence on what has happened, to end the message with */
    const char *unquoted_note; /* the same without the conversation's words */
    int64_t amend_due_ms;      /* 0 if the message shows all that */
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
 * One that is_mixed tells of other things too, so no button stands in for its advice.
 */
void offer_make(const struct context *ctx, const struct message *message, struct standings told,
                const char *session_id, bool is_mixed);

/* Adds the shortcut to that excerpt, if the session has one. */
void buttons_add_look(struct arena *arena, struct buttons *buttons, const struct session *session,
                      enum verb look);

/* Stores a new one with its buttons. One that is of no message is given its id. */
void offer_open(const struct context *ctx, struct offer *offer, struct buttons buttons);

/* The prompts that its shortcuts hold can no longer be sent. */
void offer_use_up(struct db *db, int64_t id);

/* Before each attempt. Parts that went to another place count for nothing. */
void offer_address(struct offer *offer, const struct topic *topic);

/* Its whole prompt; none if its message has that, or it may not be quoted, or is too long to send.
 */
struct strings offer_prompt_parts(const struct context *ctx, const struct offer *offer);

/* The first of the parts that has yet to be delivered. Only the last counts among its `sends`. */
const char *offer_next_part(struct offer *offer, struct strings parts, bool *more_follows);
void offer_note_part(const struct context *ctx, struct offer *offer, int64_t post_id);

/* How its prompt is to be set. */
enum passage_style offer_style(const struct offer *offer);

/* Its note, as far as its topic may now be told that. */
const char *offer_note(const struct context *ctx, const struct offer *offer);

/* Whether its prompt is still open, or its stop is still as it was told. */
bool offer_stands(const struct context *ctx, const struct offer *offer);

/* Whether it went to a group that is now a supergroup, so that it can no longer be amended. */
bool offer_is_left_behind(const struct context *ctx, const struct offer *offer);

/* Whether its Stop still has a point: the session is stopped, or goes on only as rouse woke it. */
bool offer_may_stop(const struct context *ctx, const struct offer *offer);

/* A clause on why that topic may not be shown the excerpt of that verb; NULL if it may. */
const char *look_refusal(const struct context *ctx, const struct topic *topic, enum verb verb);

/* Those that its message is to have now. */
struct buttons offer_buttons(const struct context *ctx, const struct offer *offer);

/*
 * Sets the texts of its message: `text`, and then what has happened or how to answer. A command for
 * a terminal, in the last advice_bytes, is left out if one of those buttons does the same.
 */
void offer_word(const struct context *ctx, const struct offer *offer, struct buttons buttons,
                const char *text, size_t advice_bytes, struct payload *payload);

/* What a typed reply to its prompt means. Pure. */
struct meaning offer_read_reply(struct arena *arena, const struct offer *offer, const char *text);
