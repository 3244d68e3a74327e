/*
 * The one way that rouse ends a session. The intent, with the evidence and the list of processes,
 * is committed before any signal. Callers hold locks/sweep and locks/act.
 */
#pragma once

#include "reap/victim.h"

struct kill_order {
    enum death reason;
    int64_t evidence; /* as the killer saw it when it decided */
    bool interrupt;   /* first send Ctrl+C, and give the turn time to close */
};

bool kill_session(const struct context *ctx, struct arena *arena, const struct victim *victim,
                  struct kill_order order, struct error *err);

/* Finishes or abandons the kills that a crash cut short, by what has become of their processes. */
bool kills_settle(const struct context *ctx, struct error *err);

/* How many kills for that reason have started since then. */
int64_t kills_since(struct db *db, enum death reason, int64_t since_ms);
