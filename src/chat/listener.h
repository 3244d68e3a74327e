/* How far rouse has read each source of replies, and when it reads again. No libcurl is needed. */
#pragma once

#include "session/context.h"

/* Whoever polls holds it, as a second poller would take the first one's updates. */
#define LISTEN_LOCK "listen"
/* Whoever wants that from a waiting run takes this first, and the run makes way. */
#define LISTEN_NEXT_LOCK "listen-next"

bool listen_is_taken(const struct context *ctx);
bool listen_is_wanted(const struct context *ctx);

enum listen_trouble {
    LISTEN_FINE,
    LISTEN_REFUSED,
    LISTEN_WEBHOOK, /* the bot's updates go to a webhook */
    LISTEN_RIVAL,   /* another program polls the bot */
    LISTEN_FAILING, /* polls have failed for minutes, and the owner may be trying to answer */
    LISTEN_CLAIMED  /* another machine takes its orders: see chat/claim.h */
};

struct listener {
    const char *source;
    const char *topic; /* the first that is read through it, after which its fault is named */
    const char *cursor;
    const char *menu;  /* the commands that its chats were last given, and which chats those were */
    int64_t polled_ms; /* the last answer, to within a minute */
    int64_t steady_ms; /* the last update, if no tap can have expired since; else 0 */
    int64_t probed_ms; /* the last look for another reader */
    int64_t rival_ms;  /* the last sign of one */
    int64_t due_ms;    /* the end of a wait after a refusal */
    int64_t failing_ms; /* since when every poll has failed, or 0 */
    int64_t lapsed_ms;  /* the last poll that came so long after the one before that a tap could
                           expire */
    enum listen_trouble trouble;
    int64_t ignored, ignored_ms; /* how many were ignored since that was last logged, and when */
};
extern const struct table listener_table;

/* One that has never been read has a fresh one. */
struct listener listener_load(const struct context *ctx, const char *source);

/* The topic's, or NULL if it has not been read or shares that of an earlier topic. */
const struct listener *listener_of_topic(const struct context *ctx, const char *topic);

/* A bot is read for as long as it has owners, and ntfy while one of its buttons is open. */
bool topic_is_listened_to(const struct context *ctx, const struct topic *topic);

/* Whether notify-flush has anything to read now, or a fault to clear. It only reads. */
bool listening_has_work(const struct context *ctx);

/* The topics that have a fault, and no longer take orders. */
struct strings listen_faults_left_over(const struct context *ctx);

/* What the owner can do about it. */
const char *listen_cure(enum listen_trouble trouble);
