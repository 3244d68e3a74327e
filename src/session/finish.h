/*
 * The end of a piece of work that its owner will want to hear of: a long one, one that rouse
 * began, or one that ends on a question. It is no incident, as nothing has gone wrong. Each
 * session's latest is kept.
 */
#pragma once

#include "session/context.h"
#include "session/session.h"

struct finish {
    const char *session_id;
    struct work work;
    bool resumed;      /* a wake began it, and not a `rouse say` */
    bool asks;         /* its last reply ends on a question, and it is no headless job */
    int64_t noted_ms;  /* when a sweep saw it */
    int64_t seq;       /* of its event */
    bool untold;       /* if the owner was there, only a question is */
    int64_t hushed_ms; /* see notify/hush.h. Until it has had its sound, it stays untold. */
    /* Work that goes on by itself can finish again. These count the messages about all of it. */
    int64_t told_ms, times;
};
extern const struct table finish_table;

struct finishes {
    struct finish *items;
    size_t count;
};

/* Pure: the question may be followed by a list of choices, or an offer by a remark. */
bool ends_on_question(const char *reply);

/* 0 if it has not ended, or its start is not known. */
int64_t work_length_ms(const struct work *work);

/* Whether its end would be no news but for a question. */
bool work_is_slight(const struct work *work, const struct config *config);

/* Whether its latest work is under way, or has ended without a sweep having taken that in. */
bool work_is_unjudged(const struct session *session);

/* What the session's latest work comes to, now that it has ended; NULL if that is not much. */
struct finish *finish_of(const struct context *ctx, struct arena *arena,
                         const struct session *session);

/* Saves it, and writes its event. */
void finish_record(const struct context *ctx, struct arena *arena, const struct session *session,
                   struct finish *finish);

/* Pure: the owner has prompted, stopped or closed the session since, and so has seen it. */
bool finish_was_seen(const struct finish *finish, const struct session *session);

/* Pure: its question has had no answer. */
bool finish_awaits_answer(const struct finish *finish, const struct session *session);
