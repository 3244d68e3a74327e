/* What will not get better until the owner does something. */
#pragma once

#include "base/json.h"
#include "session/context.h"

enum need_kind {
    NEED_SCHEDULE,
    NEED_FAULT,
    NEED_DELIVERY,
    NEED_STOPPED,
    NEED_GAVE_UP,
    NEED_HELD,
    NEED_DIED,
    NEED_PAUSED,
    NEED_UNARMED,
    NEED_QUESTION,
    NEED_UNFINISHED
};
extern const char *const need_kind_names[];

struct need {
    enum need_kind kind;
    const char *personality, *session_id, *incident; /* NULL if it is about rouse itself */
    const char *text;                                /* a clause that starts with its subject */
    const char *hint;                                /* the one command that helps */
    bool after_mending;                              /* that helps only once the cause is gone */
    int64_t since_ms;
    const char *title; /* its session's */
};

struct needs_list {
    struct need *items;
    size_t count;
};

/* Troubles of rouse's own, each incident that is the owner's move, and questions at a finish. */
struct needs_list needs_find(const struct context *ctx);

/* "2 things need you." A prompt too new to be listed still rules out "Nothing needs you." */
const char *needs_headline(const struct context *ctx, struct needs_list needs);

/* "→ rouse doctor" */
const char *need_hint_words(struct arena *arena, const struct need *need);

void needs_put(struct json_writer *writer, struct needs_list needs);
