/* The reaping half of a sweep: idle sessions first, and a working one only as a last resort. */
#pragma once

#include "session/context.h"

/* Follows watch_sweep, whose rows and gauge reading it uses. The caller holds locks/sweep. */
bool reap_sweep(const struct context *ctx, struct error *err);
