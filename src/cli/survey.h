/* A look at every session of the last day, watched or not. It writes nothing. */
#pragma once

#include "session/context.h"
#include "session/session.h"

/* The most recently written first. */
bool survey_sessions(const struct context *ctx, struct sessions *sessions, struct error *err);
