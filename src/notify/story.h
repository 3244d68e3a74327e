/* What there is to say about one session, worded from its state at this moment. */
#pragma once

#include "notify/news.h"

/* Every text but the advice is one line. All but `who`, `what` and `next` may be NULL. */
struct story {
    const char *who;    /* "api" */
    const char *what;   /* "hit its 5-hour limit" */
    const char *next;   /* "resuming at 08:33" */
    const char *detail; /* whole sentences */
    const char *advice; /* "To resume it:" */
    const char *command;
    const char *session; /* "claude session f846dc0b" */
    const char *account; /* only where the runtime has several */
    int64_t at_ms;
    bool urgent, loud;
    bool lost, mid_work, restart_queued;
};

struct stories {
    struct story *items;
    size_t count;
};

/* One for each session that the news is about, unless there is nothing left to say of it. */
struct stories stories_of(const struct context *ctx, struct arena *arena, struct news_list news);
