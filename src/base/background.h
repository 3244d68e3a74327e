/* One piece of work on a thread of its own, whose end the caller can wait for among others. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Starts as {0}, and stays where it is while it runs. Once collected, it can run again. */
struct background {
    bool is_running;
    void (*work)(void *about);
    void *about;
    int bell;
    pthread_t thread;
    bool has_thread;
    atomic_bool has_ended;
};

/* A descriptor that such work rings as it ends, and that the caller closes; -1 on failure. */
int bell_open(void);

/* Returns once it has rung since the last call, or after wait_ms. */
void bell_await(int bell, int64_t wait_ms);

/* If no thread can be had, the work is done before this returns. `bell` may be -1. */
void background_start(struct background *background, void (*work)(void *about), void *about,
                      int bell);

/* True, once, if it has ended. */
bool background_collect(struct background *background);

/* Waits for its end, if it runs. */
void background_await(struct background *background);
