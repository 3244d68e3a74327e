/* Seeded properties. A property is a function that draws its input from a Random and asserts:
 *
 *     static void round_trips(Random *random) { ... random_between(random, 0, 99) ... }
 *     START_TEST(any_number_round_trips) { check_property(round_trips, 1000); } END_TEST
 *
 * The seeds are 1 to `rounds`. A failure or a crash prints its seed; SEED=N runs only that one,
 * and SEED=N- goes on from it. */
#ifndef TESTS_PROPERTY_H
#define TESTS_PROPERTY_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

void check_property(void (*property)(Random *), int rounds);

uint64_t random_next(Random *random);
/* Both ends are included. */
int64_t random_between(Random *random, int64_t low, int64_t high);
bool random_chance(Random *random, int percent);

#define RANDOM_PICK(random, array) \
    ((array)[random_next(random) % (sizeof(array) / sizeof((array)[0]))])

#endif
