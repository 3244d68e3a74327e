/*
 * The one message that rouse sends when its own disk is full. The outbox cannot hold it, so a
 * symlink, which takes no block, marks that it has gone.
 */
#pragma once

#include "session/context.h"

/* Whether the state folder has no room, the owner has not heard so, and it could be marked. */
bool no_room_is_news(const struct context *ctx);

void no_room_mark_told(const struct context *ctx);
bool no_room_was_told(const struct context *ctx);

/* Removes the mark once there is ample room again. */
void no_room_review(const struct context *ctx);
