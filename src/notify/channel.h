/* The ways to reach the owner, behind one table. Sending is safe from any thread. */
#pragma once

#include "config/config.h"
#include "notify/outcome.h"
#include "notify/parcel.h"

struct delivery {
    struct topic topic; /* channel_send fills in the url and token from their files */
    struct parcel parcel;
    const char *state_dir;
    int64_t now;
    int64_t timeout_ms;
};

struct channel {
    size_t max_bytes; /* of text, after escaping; 0: any length, and every message by itself */
    int64_t gap_ms;   /* between two requests to one destination */
    struct send_outcome (*send)(struct arena *, const struct delivery *);
};

const struct channel *channel_of(enum topic_type type);

struct send_outcome channel_send(struct arena *arena, struct delivery delivery);

/* Whether two topics share a destination, and so its rate limit. */
bool channel_shared(const struct topic *a, const struct topic *b);

/* For the channels' own use. */

/* The text within the channel's limit, cut between characters and never inside an escape. */
const char *channel_fit(struct arena *arena, const char *text, size_t max_bytes,
                        const char *(*escape)(struct arena *, char));

/* Adds what the other side said, if anything, to the problem. */
struct send_outcome channel_quote(struct arena *arena, const struct topic *topic,
                                  struct send_outcome outcome, const char *said);

struct send_outcome send_telegram(struct arena *arena, const struct delivery *delivery);
struct send_outcome send_ntfy(struct arena *arena, const struct delivery *delivery);
struct send_outcome send_webhook(struct arena *arena, const struct delivery *delivery);
struct send_outcome send_slack(struct arena *arena, const struct delivery *delivery);
struct send_outcome send_discord(struct arena *arena, const struct delivery *delivery);
