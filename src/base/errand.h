/* One piece of work on a thread of its own, whose end the caller can wait for among others. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Starts as {0}, and stays where it is while it is out. It can be sent again once it is back. */
struct errand {
    bool is_out;
    void (*work)(void *about);
    void *about;
    int bell;
    pthread_t thread;
    bool has_thread;
    atomic_bool has_ended;
};

/* A descriptor that errands ring as they end, and that the caller closes; -1 on failure. */
int bell_open(void);

/* Returns once it has rung since the last call, or after wait_ms. */
void bell_await(int bell, int64_t wait_ms);

/* If no thread can be had, the work is done before this returns. `bell` may be -1. */
void errand_send(struct errand *errand, void (*work)(void *about), void *about, int bell);

/* True, once, if it has ended. */
bool errand_is_back(struct errand *errand);

/* Waits for its end, if it is out. */
void errand_await(struct errand *errand);
