/* What `rouse queue` prints when it is given no lever. */
#pragma once

#include "session/context.h"

bool queue_show(struct context *ctx, bool json, struct error *err);
