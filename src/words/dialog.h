/* What is said of a FAULT_DIALOG: a client that a dialog holds before it has a session. */
#pragma once

#include "store/fault.h"
#include "words/note.h"

/* NULL if the config no longer covers its folder. */
const char *dialog_peer(const struct context *ctx, const struct fault *fault);

/* "claude in api is waiting at a dialog", and the start of what that says. */
const char *dialog_words(const struct context *ctx, const struct fault *fault);

struct advice dialog_advice(const struct context *ctx, const struct fault *fault);
struct note note_of_dialog(const struct context *ctx, const struct fault *fault);
