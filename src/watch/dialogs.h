/*
 * A client that a dialog holds before it has a session is a FAULT_DIALOG, once that has been left
 * for promptWaitMinutes. All but dialog_is_told may commit, and run tmux. None presses a key.
 */
#pragma once

#include "watch/sessionless.h"

/* Clears the fault of each that has gone. */
void dialogs_review(struct sweep *sweep);

/* Raises those that are due, and returns when the next one can be. */
int64_t dialogs_find(const struct sweep *sweep, struct sessionless_list clients);

bool dialog_is_told(const struct context *ctx, const struct sessionless *client);

/* Whether it shows one now, or that cannot be told. */
bool dialog_may_show(const struct sweep *sweep, const struct sessionless *client);
