/* Under a schedule nobody reads stderr, so a broken config is also told in the inbox, once. */
#pragma once

#include "session/context.h"

/* `problem` is NULL when the config has loaded. */
void broken_config_track(struct context *ctx, const char *problem);
