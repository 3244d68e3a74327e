/* Why something waits or came to nothing. Each phrase is a clause in lower case. */
#pragma once

#include "incident/instruction.h"
#include "words/guard.h"
#include "words/number.h"

/*
 * "hit its 5-hour limit", "was stopped by an API error (server_error 529)". Without `quote` it has
 * no word that a provider chose: no model, and no class but one that rouse knows.
 */
const char *error_words(const struct context *ctx, const struct trouble *error, enum number number);

/*
 * About one session; NULL for FAILURE_NONE. Without `quote`, what a window or a hook said is left
 * out, and so is an error's message, which may repeat a client's or a server's.
 */
const char *failure_words(const struct context *ctx, const struct failure *failure);

/* "allowed once", "not applied: it is still in the composer", "waiting: it has a prompt open" */
const char *instruction_words(const struct context *ctx, const struct instruction *it);

/* The name of its session, which may be yet to start. */
const char *instruction_subject(const struct context *ctx, const struct instruction *it);
