/*
 * What is known of each account's limits: a wall holds every wake behind it, not
 * only the one that met it.
 */
#pragma once

#include "runtime/transcript.h"
#include "store/db.h"

/* Holds the account until then; only the refusal's model, if that alone is limited. */
void wall_raise(struct db *db, const char *root, const struct refusal *refusal, int64_t until_ms);

/* Until when that model is held on the account, or 0. The model may be NULL. */
int64_t wall_until(struct db *db, const char *root, const char *model, int64_t now);

/* A reply disproves the walls that were met before it. Opens a transaction if it finds any. */
void walls_note_reply(struct db *db, const char *root, const char *model, int64_t reply_ms);

void walls_clear(struct db *db, const char *root);
