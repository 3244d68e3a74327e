/* What the files of this folder share. Each lever_ function is one row of the table in lever.c. */
#pragma once

#include "act/actor.h"
#include "incident/entry.h"
#include "incident/instruction.h"
#include "lever/order.h"
#include "session/name.h"

void order_reply(const struct order *order, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Sweeps off the schedule, so that what follows sees the world as it is. It takes locks/sweep. */
bool sweep_now(struct context *ctx, struct error *err);

/* Takes locks/sweep, which the caller releases, and sweeps: so a lever sees the world as it is. */
bool sweep_first(struct context *ctx, struct lock *lock, struct error *err);

/* Gives the client a few seconds to show its effect, and brings *attempt up to date. */
bool await_outcome(struct actor *actor, const struct attempt **attempt, struct error *err);

/* The current sessions of a peer, or else the one session that the name means. */
bool sessions_meant(const struct context *ctx, const char *name, struct strings *ids,
                    struct error *err);

typedef bool lever_function(struct context *, const struct order *, struct error *);

/* queue.c */
lever_function lever_stop, lever_wake, lever_pause, lever_resume, lever_cancel, lever_requeue,
    lever_drain, lever_unwatch;

/* Sets or lifts the owner's stop, in the open transaction. */
void set_stop(const struct context *ctx, struct session *session, bool stopped);

/* Makes its entry due now and past `quota`, opening one if need be. In a transaction. */
struct entry *wake_one(const struct context *ctx, const struct session *session, struct error *err);

/* The owner is trying again, so an earlier act that failed needs them no more. In a transaction. */
void pass_failure(const struct context *ctx, const struct session *session);

/* interrupt.c: ends its turn, if it has one open. No transaction may be. */
bool stop_turn(const struct context *ctx, const struct session *session, bool *was_open,
               struct error *err);

/* answer.c and say.c */
lever_function lever_answer, lever_say, lever_new;

/* instruction.c */

/* Refuses a text that is too long to be typed. NULL fits. */
bool text_fits(const char *text, size_t max_bytes, struct error *err);

/* Commits a new one, carries it out if it can go now, waits a little for its record, and replies.
 */
bool instruction_see_through(struct context *ctx, const struct order *order,
                             const struct instruction *it, struct error *err);

/* LEVER_CANCEL of one. */
bool instruction_cancel(const struct context *ctx, const struct order *order, struct error *err);

/* restore.c */
lever_function lever_restore;

/* mute.c */
lever_function lever_mute;

/* goal.c */
lever_function lever_goal;

/* shed.c */
lever_function lever_shed, lever_migrate;
