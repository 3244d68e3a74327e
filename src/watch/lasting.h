/*
 * Whether a quiet command in the background was left there on purpose, or the session waits for its
 * end. Neither the process nor the client records that, so these go by names and words. All is
 * pure.
 */
#pragma once

#include "base/text.h"

/* From the weakest sign to the strongest. A command is what the strongest of its processes says. */
enum program_purpose {
    PURPOSE_UNKNOWN,
    PURPOSE_SERVES, /* a server, a worker, or what follows a log */
    PURPOSE_ENDS,   /* a test run, or a wait for one line: these may start servers too */
    PURPOSE_WATCHES /* it runs again at each change, though it may be a test run */
};

enum program_purpose purpose_of_program(struct arena *arena, struct strings argv);

/* What the model's last reply says of what it has started. */
enum intent { INTENT_UNSTATED, INTENT_LEAVES, INTENT_AWAITS };

enum intent intent_of_reply(struct arena *arena, const char *reply);

bool is_left_on_purpose(enum program_purpose purpose, enum intent intent);
