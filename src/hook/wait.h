/* The life of one hook process, from a client's prompt to its end. See runtime/hook.h. */
#pragma once

#include "session/context.h"

/*
 * `words` are those of its command, from HOOK_STATE_DIR on; they replace whatever the environment
 * says. It reads the prompt on stdin, and prints a decision only for a recorded attempt of the
 * owner's answer. However else it ends, the client goes on as if there were no hook.
 */
bool hook_wait(struct context *ctx, struct strings words, struct error *err);
