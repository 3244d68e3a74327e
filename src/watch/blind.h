/*
 * A client that has run for ten minutes in a watched folder, with no session that rouse can find or
 * read, is a FAULT_BLIND. So a new version cannot leave rouse blind in silence.
 */
#pragma once

#include "watch/sessionless.h"

/* On a walk, after the visits and the search for dialogs. It may commit, and run tmux. */
void blind_follow(struct sweep *sweep, struct sessionless_list clients);
