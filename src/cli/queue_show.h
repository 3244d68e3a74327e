/* `rouse queue` with no verb. */
#pragma once

#include "session/context.h"

bool queue_show(struct context *ctx, bool json, struct error *err);
