/*
 * What the owner has yet to be told, and when. News is not stored: it is the difference between how
 * an incident stands and what its `told` says.
 */
#pragma once

#include "channel/outbox.h"
#include "incident/move.h"
#include "words/note.h"

enum urgency {
    NEWS_NONE,
    NEWS_UNSPOKEN, /* `told` is brought up to date, with no message */
    NEWS_LATER,    /* in the summary, or along with whatever goes sooner */
    NEWS_NOW,
    NEWS_ALOUD
};

/*
 * The messages that one topic has had about one cause, such as a limit or an outage. The first goes
 * at once, as does the first that is aloud for each reason. The rest go at doubling intervals.
 */
struct thread {
    int64_t id;
    const char *topic, *cause;
    int64_t told_ms, times;
    int64_t told_aloud; /* a bit for each enum move_reason */
    int64_t hushed_ms;  /* of a trouble of rouse's own: see notify/hush.h */
};

/* Pure: the wait after that many messages. It starts at first_ms and doubles, up to a day. */
int64_t doubling_wait_ms(int64_t first_ms, int64_t times);

struct news {
    struct standing standing;
    const char *topic;
    enum urgency urgency;
    bool reminder;
    bool unheard;         /* it has been told without a sound, and is owed one now */
    struct thread thread; /* no `cause` if it stands by itself */
    bool due;             /* it calls for a message now; otherwise it may go along with one */
};

struct news_list {
    struct news *items;
    size_t count;
};

/* Pure: sets `urgency` and `reminder` from the standing. */
void news_judge(struct news *news, const struct config *config, int64_t now);

/* Whether the owner has yet to hear that its process ended. */
bool tells_of_death(const struct news *news);

/* One for each incident that may have news, the oldest first. It only reads. */
struct news_list news_find(const struct context *ctx);

/* Records it as told, by that message or, for NEWS_UNSPOKEN, by none. */
void news_record(const struct context *ctx, struct news *news, const struct message *message);

/* The owner has just acted, so they hear at once if that did not help. */
void threads_note_order(struct db *db);

/* A trouble of no session's. */
struct own_news {
    const char *topic; /* NULL: one of rouse's own, which goes with the lifeline's other news */
    struct note note, quoting; /* without and with the conversation's words */
    bool loud, unheard;
    int64_t seq; /* of its event */
    struct thread thread;
};

struct own_news_list {
    struct own_news *items;
    size_t count;
};

/* Those that are due. It only reads. */
struct own_news_list own_news_find(const struct context *ctx);
void own_news_record(const struct context *ctx, struct own_news *news,
                     const struct message *message);
