/* News, sorted by the session that it is about. */
#pragma once

#include "notify/news.h"

/* One session's share of the news. */
struct strand {
    const char *session_id;
    const struct news *cause; /* its latest stop or death, if that is among the news */
    const struct news *latest;
    bool urgent;
};

struct strands {
    struct strand *items;
    size_t count;
};

/* In order of first mention. A notice brings in every session that stands behind it. */
struct strands strands_of(struct db *db, struct arena *arena, struct news_list list);
