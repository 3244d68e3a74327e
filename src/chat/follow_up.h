/*
 * What the waiting run does about an order: it runs resume-tick and then notify-flush, as a tick
 * would. Each is a process of its own with its own lock and time limit, so polling goes on
 * meanwhile.
 */
#pragma once

#include "base/background.h"
#include "chat/backoff.h"
#include "host/child.h"
#include "session/context.h"

struct follow_step {
    const char *lock;
    struct child child;
    struct background background;
    struct backoff backoff;
};

struct follow_up {
    struct follow_step act, tell;
    bool (*has_news)(const struct context *); /* whether notify-flush has anything to send */
    int bell;
    int64_t newest_order;
    int64_t attentive_until; /* a deadline */
};

struct follow_up follow_up_begin(const struct context *ctx,
                                 bool (*has_news)(const struct context *), int bell);

/* Starts whichever step is due. Call it when the state has changed, and often while it is busy. */
void follow_up_advance(const struct context *ctx, struct follow_up *follow_up);
bool follow_up_is_busy(const struct follow_up *follow_up);

/* Sees the steps through that can run now, and leaves the rest to the next run. */
bool follow_up_finish(struct context *ctx, struct follow_up *follow_up, struct error *err);
