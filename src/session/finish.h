/*
 * The end of a piece of work that its owner will want to hear of: a long one, one that rouse
 * began, or one that ends on a question or with work left. It is no incident, as nothing has gone
 * wrong. Each session's latest is kept.
 */
#pragma once

#include "session/context.h"
#include "session/session.h"

/* What a turn has left undone, by the model's own account. */
struct work_left {
    struct todos todos; /* {0} unless its own list has open items */
    bool announced;     /* it ends on a remark about what it does next */
};

struct finish {
    const char *session_id;
    struct work work;
    bool resumed; /* a wake began it, and not a `rouse say` */
    bool asks;    /* its last reply ends on a question, and it is no headless job */
    struct work_left undone;
    bool unfinished;   /* there is some of that, and it is no headless job */
    int64_t noted_ms;  /* when a sweep saw it */
    int64_t seq;       /* of its event */
    bool untold;       /* if the owner was there, only one that needs them is */
    int64_t hushed_ms; /* see notify/hush.h. Until it has had its sound, it stays untold. */
    /* Work that goes on by itself can finish again. These count the messages about all of it. */
    int64_t told_ms, times;
};
extern const struct table finish_table;

struct finishes {
    struct finish *items;
    size_t count;
};

/* The session's latest, or NULL. */
const struct finish *finish_load(struct db *db, struct arena *arena, const char *session_id);

/* Pure: the question may be followed by a list of choices, or an offer by a remark. */
bool ends_on_question(const char *reply);

/* 0 if it has not ended, or its start is not known. */
int64_t work_length_ms(const struct work *work);

/* What its latest work, which has ended, leaves undone. A question comes first, and hides that. */
struct work_left work_left_by(struct db *db, const struct session *session);

bool finish_needs_owner(const struct finish *finish);

/* Whether a say could tell it to go on. */
bool finish_can_be_continued(const struct finish *finish, const struct session *session);

/* Whether its end would be no news if it did not need the owner. */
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

/* Pure: it needs the owner, and has had nothing from them. */
bool finish_awaits_owner(const struct finish *finish, const struct session *session);
