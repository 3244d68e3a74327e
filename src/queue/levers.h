/*
 * The owner's hand on the queue. Each opens a transaction and leaves it open; a
 * refusal is EX_REFUSED.
 */
#pragma once

#include "queue/entry.h"
#include "session/context.h"
#include "session/session.h"

/* An entry by its label, "q12" or "12", loaded inside the transaction. */
struct entry *lever_entry(const struct context *ctx, const char *label, struct error *err);

/* Too late once a wake's intent is committed; the entry is then kept from any further attempt. */
bool lever_cancel(const struct context *ctx, struct entry *entry, struct error *err);

/* For an entry that gave up. It passes the ledger of revivals, and no other cap. */
bool lever_requeue(const struct context *ctx, struct entry *entry, struct error *err);

/* Each returns whether it changed anything. */
bool lever_pause(const struct context *ctx);
bool lever_unpause(const struct context *ctx);

/* Makes a stopped session's entry due now and past `quota`, opening one if need be. */
struct entry *lever_wake(const struct context *ctx, const struct session *session,
                         struct error *err);

/* After an account switch: drops the root's walls and makes its parks due. Returns how many. */
int64_t lever_release_account(const struct context *ctx, const char *root);
