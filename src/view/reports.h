/* The files in reports/. */
#pragma once

#include "session/context.h"

/*
 * Replaces those that have changed, all from one state of the database. The logs are caught up
 * first and snapshot.json comes last, so everything has got as far as the snapshot's `seq`.
 */
bool reports_write(const struct context *ctx, struct error *err);
