/* One run of notify-flush. It needs libcurl. */
#pragma once

#include "channel/http.h"
#include "session/context.h"
#include "words/note.h"

/* `digest` words the daily digest, when that is due. */
bool notify_flush(struct context *ctx, struct note (*digest)(const struct context *),
                  struct error *err);

/* Sends the message of notify/no_room.h. It needs the config; ctx->db may be NULL. */
void notify_no_room(const struct context *ctx);
