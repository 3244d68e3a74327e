/*
 * The orders that an owner can give. Each is checked, recorded with who gave it, and carried out
 * here, wherever it came from.
 */
#pragma once

#include "lever/order.h"

/*
 * The state is open for writing, with no transaction. A refusal is EX_REFUSED, and has an empty
 * message if the reply has said it all.
 */
bool lever_pull(struct context *ctx, const struct order *order, struct error *err);

/* Whether pulling it takes locks/sweep. */
bool lever_sweeps(enum lever lever);
