#include "support/property.h"

#include <check.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* SplitMix64, which gives unrelated streams for neighbouring seeds. */
uint64_t random_next(Random *random)
{
    random->state += 0x9e3779b97f4a7c15U;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

int64_t random_between(Random *random, int64_t low, int64_t high)
{
    uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    uint64_t bits = random_next(random);
    return (int64_t)((uint64_t)low + (span ? bits % span : bits));
}

bool random_chance(Random *random, int percent)
{
    return random_between(random, 0, 99) < percent;
}

/* A failed assertion ends its process at once, so the rounds run in a child, and the seed is kept
 * in memory that outlives it. */
void check_property(void (*property)(Random *), int rounds)
{
    const char *chosen = getenv("SEED");
    char *rest = NULL;
    uint64_t first = chosen ? strtoull(chosen, &rest, 10) : 1;
    uint64_t last = chosen && *rest != '-' ? first : (uint64_t)rounds;
    uint64_t *seed =
        mmap(NULL, sizeof *seed, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert(seed != MAP_FAILED);

    fflush(NULL);
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        for (*seed = first; *seed <= last; ++*seed)
            property(&(Random){*seed});
        _exit(EXIT_SUCCESS);
    }

    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0) {
        printf("# the next test failed with SEED=%" PRIu64 "\n", *seed);
        fflush(stdout);
        _exit(EXIT_FAILURE);
    }
    munmap(seed, sizeof *seed);
}
