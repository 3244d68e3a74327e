/* What `rouse hook` shares with setup, uninstall and doctor. Each says what it has done. */
#pragma once

#include "session/context.h"

/* Whether the config has a root that exists, of a client that takes a hook. */
bool hook_has_place(const struct context *ctx);

/* In each such root, for the config and state that this run uses. One failure stops no other. */
bool hook_install(const struct context *ctx, struct error *err);

bool hook_remove(const struct context *ctx, struct error *err);
