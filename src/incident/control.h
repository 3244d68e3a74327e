/* What holds the whole queue, or a whole account: the pause, the breaker, and usage limits. */
#pragma once

#include "incident/guard.h"
#include "runtime/transcript.h"
#include "session/context.h"

struct control {
    int64_t id;
    int64_t paused_ms; /* since when; 0 if it is not paused */
    int64_t ticked_ms; /* the last run of resume-tick */
    int64_t breaker_until_ms;
    /* The last attempt whose failure has been counted towards the breaker. */
    int64_t breaker_wake_id;
    int64_t replaced_ms; /* when this database took the place of a lost one */
};

/* A pause that is kept in a file counts too. */
struct control control_load(const struct context *ctx);

/* Opens a transaction if it changes anything, and returns whether it did. */
bool control_pause(const struct context *ctx);

/*
 * For when the database cannot be written: keeps the pause as an empty file in the state folder,
 * else beside the config, else in the host's memory. Returns its path.
 */
const char *control_pause_in_file(const struct context *ctx, struct error *err);

bool control_remove_pause_files(const struct context *ctx, struct error *err);

/* When the owner's `rouse mute` ends; 0 if none holds now. */
int64_t muted_until_ms(const struct context *ctx);

/* Whether the config lets wakes really happen. */
bool queue_is_armed(const struct config *config);

/* What keeps an answer or a say of that asker's from being typed, if anything does. */
enum guard remote_guard(const struct config *config, struct asker asker);

/*
 * A usage limit holds every wake on its account until then, not only the one that met it; or those
 * of the refusal's model, if that alone is limited.
 */
void account_limit_set(struct db *db, const char *root, const struct refusal *refusal,
                       int64_t until_ms);

/* Until when that model is held on the account, or 0. The model may be NULL. */
int64_t account_limit_until(struct db *db, const char *root, const char *model, int64_t now);

/* A reply disproves the limits that were met before it. Opens a transaction if it finds any. */
void account_note_reply(struct db *db, const char *root, const char *model, int64_t reply_ms);

void account_limits_clear(struct db *db, const char *root);

/* Where a pause is kept if the database cannot take it. */
struct strings control_pause_files(const struct context *ctx);
