/* What `rouse schedule` shares with setup and doctor. */
#pragma once

#include "host/schedule.h"
#include "session/context.h"

/* A tick of this rouse, on the config and state that this run uses. */
struct job schedule_job(const struct context *ctx);

/* Passes this shell's proxy on to the scheduled runs, if they lack it, and says so. */
void schedule_keep_proxy(const struct context *ctx);

/* Installs that job with the scheduler, or with the best if NULL, and removes it from the other. */
bool schedule_install(const struct context *ctx, const struct scheduler *scheduler,
                      struct error *err);

bool schedule_remove(struct context *ctx, struct error *err);
