/* The ping that lets a service such as healthchecks.io notice when rouse itself has stopped. */
#pragma once

#include "notify/channel.h"
#include "session/context.h"

#define HEARTBEAT_FAULT "heartbeat"

/* Notes the time, so that even a run that is killed counts towards the once a minute. */
struct delivery heartbeat_claim(const struct context *ctx);

struct send_outcome heartbeat_ping(struct arena *arena, struct delivery delivery);

/* A refusal is a fault. A passing failure is not: noticing silence is the service's own job. */
void heartbeat_record(const struct context *ctx, const struct send_outcome *outcome);
