/* Which finished work the owner has yet to be told of, and when. */
#pragma once

#include "channel/outbox.h"
#include "session/finish.h"

struct finish_news {
    struct finish finish;
    const struct session *session;
    const char *topic;
    bool moot; /* the owner has seen it for themselves, so it is passed over */
    bool due;  /* it calls for a message now; otherwise it may go along with one */
};

struct finish_news_list {
    struct finish_news *items;
    size_t count;
};

/* The oldest first. It only reads. */
struct finish_news_list finish_news_find(const struct context *ctx);

/* Records it as told, or as passed over. */
void finish_news_record(const struct context *ctx, struct finish_news *news,
                        const struct message *message);
