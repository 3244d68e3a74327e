/* What a session is called, and which one the owner means by a name. */
#pragma once

#include "session/context.h"
#include "session/session.h"

/* Its title, on one line. NULL if it has none, or if that is made of words that may not be said. */
const char *session_title(const struct context *ctx, const struct session *session);

/* Where it works: "shop", "shop, main". A worktree that is its own peer goes by its repository. */
const char *session_place(const struct context *ctx, const struct session *session);

/* Whether another current session of its peer has that title; for NULL, whether there is any. */
bool session_has_namesake(const struct context *ctx, const struct session *session,
                          const char *title);

/*
 * The name that every message, view and error gives it: `“Fix the login” (shop, main)`, or without
 * a title `shop (main)`. The short id is added only where that could mean another session too.
 */
const char *session_name(const struct context *ctx, const struct session *session);

/* The same, always with the id. */
const char *session_full_name(const struct context *ctx, const struct session *session);

/* The same without the id, for a list that has ids in a column of their own. */
const char *session_label(const struct context *ctx, const struct session *session);

/* session_name by id. `peer` stands in for a session that is no longer stored. */
const char *session_name_of(const struct context *ctx, const char *id, const char *peer);

/* The word for it in a command: a title that is one plain word and its alone, else its short id. */
const char *session_word(const struct context *ctx, const struct session *session);

/* The ids of a peer's current sessions. A name that several peers end in is refused. */
bool sessions_of_peer(struct db *db, struct arena *arena, const char *name, struct strings *ids,
                      struct error *err);

/*
 * The one session that the owner means: by its peer, its title, the start of its id, its branch or
 * worktree, or a part of its title. Current sessions come before old ones. A name that fits several
 * is refused, with their names; one that fits none, so that error_is_missing holds.
 */
struct session *session_named(const struct context *ctx, const char *name, struct error *err);
