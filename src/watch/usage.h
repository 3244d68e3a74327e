/* A sweep's work on each account's figures: reading them, and asking the client for new ones. */
#pragma once

#include "session/census.h"

/*
 * Takes in what the clients keep by account, and judges every window. It leaves a transaction open
 * if anything has changed.
 */
void usage_follow(const struct context *ctx, struct census census);

/* Starts each client whose figures are due, and does not wait for it. A later sweep reads them. */
bool usage_refresh(const struct context *ctx, struct error *err);
