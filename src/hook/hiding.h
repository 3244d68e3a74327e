/*
 * Some prompts get no dialog while a hook waits. That is only to be borne while the owner is away
 * and a chat could answer it, and never on a guess.
 */
#pragma once

#include "runtime/hook.h"
#include "session/context.h"

/* By the terminals, which is cheap enough to ask each second. An editor's keys are not seen. */
bool owner_is_away_from(const struct context *ctx, const struct live *live);

/*
 * Whether that prompt would come to a chat with its buttons, by the config and the state as they
 * are now. If `overdue`, a sweep must also have taken it in. It opens the state for itself.
 */
bool chat_could_answer(const struct context *ctx, const struct hooked *hooked, bool overdue);
