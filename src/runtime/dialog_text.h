/* What a dialog says, for one whose form rouse does not know. */
#pragma once

#include "host/tmux.h"

/* The foot of the screen, from under its last rule, without drawings or secrets. Never NULL. */
const char *dialog_text_of(struct arena *arena, const struct pane_view *view);
