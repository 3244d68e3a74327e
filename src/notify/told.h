/* What a topic has already heard of, so that it is not told again, or not too often. */
#pragma once

#include "store/db.h"

struct told {
    int64_t told_ms;
    int64_t times; /* 0: never */
};

struct told told_load(struct db *db, const char *topic, const char *subject);
void told_save(struct db *db, const char *topic, const char *subject, struct told told);

/* Pure: whether a reminder may follow. The wait starts at 2 hours and doubles, up to a day. */
bool told_long_ago(struct told told, int64_t now);
