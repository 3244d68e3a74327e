/* The guards that can be judged from a look at a session and the store, with no child process. */
#pragma once

#include "act/actor.h"
#include "act/gate.h"

struct facts facts_find(struct actor *actor, struct arena *arena, const struct subject *subject,
                        const struct act_request *request);

/* Whether it has a turn that an interrupt would end. */
bool has_turn_to_end(const struct observation *seen);
