/*
 * When a topic is tried next, and when its failures are escalated. Its messages leave in order, so
 * attempts, backoff and the lease belong to the topic.
 */
#pragma once

#include "channel/http.h"
#include "channel/outbox.h"
#include "session/context.h"

enum retry_state {
    RETRY_OPEN,     /* healthy, or backing off */
    RETRY_ESCALATED /* refused, or out of attempts: tried hourly */
};

struct retry {
    const char *topic;
    enum retry_state state;
    int64_t failures; /* in a row */
    int64_t failing_ms;
    const char *problem;
    int64_t tried_ms;
    int64_t due_ms;          /* the end of the backoff, or of the lease of an attempt under way */
    int64_t barred_until_ms; /* the service's own word, which nothing overrides */
    int64_t settings_stamp;  /* differs once the config or a secret's file has been changed */
    int64_t absent_ms;       /* since when the config has lacked the topic, or 0 */
    const char *old_chat_id, *new_chat_id; /* a Telegram chat that has migrated */
};

/* A topic that has never been tried has a fresh one. */
struct retry retry_load(struct db *db, struct arena *arena, const char *topic);
void retry_save(struct db *db, struct retry *retry);

/* The topic as it is to be used: INBOX_TOPIC and a migration included. False if it is unknown. */
bool retry_topic(const struct config *config, const struct retry *retry, struct topic *topic);

/* Has every topic that is configured for that group use the supergroup. The caller commits. */
void retry_follow_move(const struct context *ctx, const char *chat_id, const char *new_chat_id);

/* A config that is empty or missing lacks even the lifeline, though the inbox stands in for it. */
bool retry_topic_is_absent(const struct context *ctx, const char *topic);

/* Starts and ends each topic's absence. The caller commits. */
void retry_note_absences(const struct context *ctx);

int64_t retry_settings_stamp(const struct config *config, const char *topic);

/* When the next attempt may be made. Pure, as are retry_claim, retry_settle and retry_reopen. */
int64_t retry_next_try(const struct retry *retry, int64_t settings_stamp, int64_t now);

/* The same from the store. For an absent topic, when its backlog is handed over. */
int64_t retry_next_try_for(const struct context *ctx, const char *topic);

void retry_claim(struct retry *retry, int64_t settings_stamp, int64_t now);
void retry_settle(struct retry *retry, const struct send_outcome *outcome, int64_t max_attempts,
                  int64_t now);

/* Forgets the failures, so that it is due as soon as the service allows. */
void retry_reopen(struct retry *retry);
