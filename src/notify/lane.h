/*
 * How sending to one topic is going. Its messages leave in order, so attempts, backoff and the
 * lease belong to the topic. The rules are pure.
 */
#pragma once

#include "notify/outbox.h"
#include "notify/outcome.h"
#include "session/context.h"

enum lane_state {
    LANE_OPEN,      /* healthy, or backing off */
    LANE_ESCALATED, /* out of attempts: tried hourly */
    LANE_REFUSED,   /* tried only for the sake of a new message, and at most hourly */
    LANE_GONE       /* not tried until the owner acts */
};

struct lane {
    const char *topic;
    enum lane_state state;
    int64_t failures; /* in a row */
    int64_t failing_ms;
    const char *problem;
    int64_t tried_ms;
    int64_t due_ms;          /* the end of the backoff, or of the lease of an attempt under way */
    int64_t barred_until_ms; /* the service's own word, which nothing overrides */
    int64_t settings_stamp;  /* differs once the config or a secret's file has been changed */
    const char *old_chat_id, *new_chat_id; /* a Telegram chat that has migrated */
};

/* A topic that has never been tried has a fresh one. */
struct lane lane_load(struct db *db, struct arena *arena, const char *topic);
void lane_save(struct db *db, struct lane *lane);

/* The topic as it is to be used: INBOX_TOPIC and a migration included. False if it is unknown. */
bool lane_topic(const struct config *config, const struct lane *lane, struct topic *topic);

int64_t lane_settings_stamp(const struct config *config, const char *topic);

#define LANE_NEVER INT64_MAX

/* When the next attempt may be made. `has_new` is whether any message is not yet escalated. */
int64_t lane_next_try(const struct lane *lane, int64_t settings_stamp, bool has_new, int64_t now);

/* The same for a topic that has a backlog, from the store. */
int64_t lane_next_try_for(const struct context *ctx, const char *topic);

void lane_claim(struct lane *lane, int64_t settings_stamp, int64_t now);
void lane_settle(struct lane *lane, const struct send_outcome *outcome, int64_t max_attempts,
                 int64_t now);

/* Forgets the failures, so that it is due as soon as the service allows. */
void lane_reopen(struct lane *lane);
