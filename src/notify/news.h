/* Events that the owner should hear of, from when they are read until a message tells them. */
#pragma once

#include "session/context.h"
#include "store/table.h"

enum news_kind {
    NEWS_STOP,
    NEWS_DEATH,
    NEWS_RECOVERY,
    NEWS_ENDING, /* a queue entry was given up, dropped or cancelled */
    NEWS_OVERDUE,
    NEWS_SILENCE,

    /* These are about no one session. */
    NEWS_BREAKER,
    NEWS_FAULT,
    NEWS_NEW_DATABASE
};

struct news {
    int64_t seq, ts_ms; /* the event's */
    const char *topic;
    enum news_kind kind;
    bool urgent;  /* otherwise it waits for the summary, or goes along with something urgent */
    bool indexed; /* a death that the lifeline's index has had its chance to count */
    const char *session_id;
    const char *data; /* the event's keys */
};
extern const struct table news_table;

struct news_list {
    struct news *items;
    size_t count;
};

/* The subject of the fault that a broken config raises. It is told in the inbox, not as news. */
#define CONFIG_FAULT "config"

/* The seq of the first unread event of a kind that can be news, or 0. */
int64_t news_first_unread(struct db *db);

/* Reads new events, a bounded number, and keeps those that are news. Opens a transaction. */
void news_gather(const struct context *ctx);

/* The topics whose news is due: those with urgent news first, then the oldest first. */
struct strings news_ripe_topics(const struct context *ctx);

/* The id of the notice that a NEWS_STOP is about, from its keys. */
int64_t news_notice_id(struct arena *arena, struct json keys);
