/* With interruptStuck: ending the turn of a session that goes in circles. No wake follows. */
#pragma once

#include "act/actor.h"

bool runaways_await_interrupt(const struct context *ctx);

bool runaways_interrupt(struct actor *actor, struct error *err);
