// Counter-based random numbers: each piece of work forks a sequence of its own, so that results
// depend on neither the thread count nor the order of the work.
#ifndef FABVEIL_BASE_RANDOM_H
#define FABVEIL_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key, counter;
} Random;

// SplitMix64's finaliser: a bijection that spreads every input bit over the result.
static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline uint64_t random_bits(Random *random) {
    return scramble(random->key + ++random->counter * 0x9e3779b97f4a7c15U);
}

Random random_from_seed(uint64_t seed);

// A sequence that only those who have all of the bytes can foresee: its key is from their SHA-256.
Random random_from_secret(const void *bytes, size_t size);

// Independent sequences, which do not depend on how much of `parent` has been drawn.
Random random_fork(Random parent, uint64_t index);
Random random_fork_named(Random parent, const char *name);

uint32_t random_below(Random *random, uint32_t bound); // bound > 0
double random_uniform(Random *random);                 // in [0, 1)
double random_normal(Random *random);                  // mean 0, deviation 1

// Fills `order` with 0 to count - 1, shuffled.
void random_permutation(Random *random, int32_t *order, int32_t count);

#endif
