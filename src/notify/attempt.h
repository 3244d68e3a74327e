/* The store's side of one attempt to send: the claim before it, and the record after it. */
#pragma once

#include "notify/channel.h"
#include "notify/lane.h"

/* Packs the topic's backlog and takes the lease. The caller commits before it sends. */
struct parcel attempt_claim(const struct context *ctx, const struct topic *topic);

/* The caller commits. */
void attempt_record(const struct context *ctx, const struct topic *topic,
                    const struct parcel *parcel, struct send_outcome outcome);

/* Hands a topic's backlog to the lifeline, saying why in each message. */
void attempt_fall_back(const struct context *ctx, const char *topic, const char *problem);

/* Messages for a topic that is not tried any more are escalated as they come. */
void attempt_forgo(const struct context *ctx, const char *topic);
