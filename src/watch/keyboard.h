/* Whether the owner's own keys can have ended a session. It runs programs, so ask only after a
 * death. */
#pragma once

#include "watch/sweep.h"

/* Fills in what the remains say of the owner. `view` is NULL if the session's pane is not to be
 * seen. */
void keyboard_note(const struct sweep *sweep, struct arena *arena, const struct session *session,
                   const struct pane_view *view, struct remains *remains);
