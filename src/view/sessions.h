/* Sessions as the owner is shown them, and the reaper's verdict on each. */
#pragma once

#include "base/json.h"
#include "incident/move.h"

/* The watched ones that are alive, and any that are stopped or queued, by peer. */
struct sessions sessions_shown(const struct context *ctx);

/* Those that the owner means: all for NULL, a peer's current ones, or the one of that name. */
bool sessions_chosen(const struct context *ctx, const char *name, struct sessions *chosen,
                     struct error *err);

int64_t sessions_unwatched(const struct context *ctx);

/* What every view says of a session. */
struct outlook {
    const char *name;                /* its peer's */
    const struct standing *standing; /* the incident that it is in, or was left in; or NULL */
    const char *trouble;             /* "hit its 5-hour limit"; NULL if nothing has stopped it */
    const char *next;                /* "resuming at 08:33"; NULL likewise */
};

struct outlook session_outlook(const struct context *ctx, const struct session *session);

/* `workBeganMs`, `finishedMs` and `lastReply`, as far as it has them. */
void work_put(struct json_writer *writer, const struct work *work);

/* Opens an object with all that. */
void session_open(const struct context *ctx, struct json_writer *writer,
                  const struct session *session);

/* `incident`, and `move` while it is open. */
void standing_put(struct arena *arena, struct json_writer *writer, const struct standing *standing);

const char *reaper_view(const struct context *ctx, struct sessions sessions);
