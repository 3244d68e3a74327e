/*
 * Waking time. Nothing can go on while the machine sleeps or is off, so those stretches do not
 * count towards calling anything hung, stuck or overdue.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct nap {
    int64_t from_ms, until_ms;
};

/* The oldest first, and none overlaps another. */
struct naps {
    struct nap *items;
    size_t count;
};

/* The instant at which the machine has been awake for span_ms since since_ms, if it sleeps no more.
 */
int64_t awake_for(struct naps naps, int64_t since_ms, int64_t span_ms);
