/* Parking the sessions that are at work inside the owner's reserve: see incident/reserve.h. */
#pragma once

#include "act/actor.h"

bool parking_has_work(const struct context *ctx);

/* Asks to park each, and tells of an account on which work goes on for all that. */
bool parking_step(struct actor *actor, struct error *err);
