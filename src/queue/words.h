/*
 * The queue's states in plain English, shared by the messages and the views. All
 * are clauses in lower case.
 */
#pragma once

#include "queue/control.h"
#include "queue/entry.h"
#include "session/session.h"

/* "was killed when the machine ran out of memory" */
const char *death_words(enum death death);

/* "hit its 5-hour limit", "was stopped by an API error (server_error 529)" */
const char *refusal_words(struct arena *arena, const struct refusal *refusal);

/* "a dialog is open in its window" */
const char *gate_words(enum gate gate);

/* "it went on by itself", "every attempt failed" */
const char *why_words(enum why why);

/* What happens next, or how it ended: "resuming at 08:33", "held: …", "gave up: …". */
const char *entry_words(struct arena *arena, const struct entry *entry, const struct config *config,
                        const struct control *control, int64_t now);
