/*
 * Finding the transcripts that were written lately, at a cost that follows activity. Nothing is
 * stored for a quiet file: its times are compared with a watermark, by the real clock.
 */
#pragma once

#include "session/census.h"

struct change_query {
    int64_t since_ms;
    bool every_folder; /* else only folders that have changed, and so have new files */
    bool first; /* go by mtime alone: there is no earlier look to have missed a file moved in */
    int64_t deadline;
};

struct change {
    const char *path;
    int64_t size, modified_ms;
};

struct changes {
    struct change *items;
    size_t count;
    bool incomplete;     /* time ran out */
    const char *problem; /* the first folder that could not be read */
};

struct changes changes_find(struct arena *arena, const struct account *account,
                            struct change_query query);
