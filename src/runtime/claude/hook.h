/* Claude Code's PermissionRequest hook, as runtime/hook.h describes it. */
#pragma once

#include "runtime/hook.h"

/* plugin.c */
extern const struct runtime_hook claude_hook;

/* Why the hook would not be run for a prompt of that session. */
struct gap claude_hook_gap(struct arena *arena, const struct target *target);

/* hook.c */
struct hooked *claude_hook_begin(struct arena *arena, const struct hook_start *start);
enum hooked_state claude_hook_follow(struct arena *arena, struct hooked *hooked);
const char *claude_hook_decide(struct arena *arena, const struct hooked *hooked,
                               const struct answer *answer);

/* decision.c */
struct claude_decision {
    const struct asking *asking;
    const char *questions; /* the JSON of a question's, as it came */
    bool may_end_turn;     /* it is certain that nobody has allowed the call meanwhile */
};
const char *claude_decision_text(struct arena *arena, struct claude_decision about,
                                 const struct answer *answer);
