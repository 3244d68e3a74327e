/*
 * Requests that run side by side, each on a thread of its own, so that one that hangs holds up no
 * other. A thread touches nothing but its errand.
 */
#pragma once

#include "notify/channel.h"

#include <pthread.h>

enum { COURIERS_MAX = 64 };

struct errand {
    struct send_outcome (*run)(struct arena *, struct delivery);
    struct delivery delivery;
    struct send_outcome outcome; /* lives in the errand's arena */
    struct arena arena;
    pthread_t thread;
    int done_fd;
};

struct couriers {
    int done[2]; /* a pipe, down which each errand sends its own address when it ends */
    size_t running;
};

bool couriers_open(struct couriers *couriers, struct error *err);

/* The errand must stay where it is until couriers_wait has returned it. */
bool couriers_start(struct couriers *couriers, struct errand *errand, struct error *err);

/* The next errand to end, whose arena the caller frees; NULL after wait_ms (-1 for no limit). */
struct errand *couriers_wait(struct couriers *couriers, int64_t wait_ms);

/* Waits for any that still run, and drops their outcomes. */
void couriers_close(struct couriers *couriers);
