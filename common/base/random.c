#include "base/random.h"

#include <math.h>
#include <nettle/sha2.h>

Random random_from_seed(uint64_t seed) {
    return random_fork((Random){0}, seed);
}

Random random_from_secret(const void *bytes, size_t size) {
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&hash);
    sha256_update(&hash, size, bytes);
    sha256_digest(&hash, sizeof digest, digest);
    Random random = {0};
    for (size_t i = 0; i < sizeof random.key; i++)
        random.key = random.key << 8 | digest[i];
    return random;
}

Random random_fork(Random parent, uint64_t index) {
    return (Random){.key = scramble(parent.key ^ scramble(index + 0x632be59bd9b4e019U))};
}

Random random_fork_named(Random parent, const char *name) {
    for (const char *c = name; *c; c++)
        parent = random_fork(parent, (unsigned char)*c);
    return random_fork(parent, 0);
}

uint32_t random_below(Random *random, uint32_t bound) {
    return (uint32_t)((random_bits(random) >> 32) * bound >> 32);
}

double random_uniform(Random *random) {
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

double random_normal(Random *random) {
    double radius = sqrt(-2 * log(1 - random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}

void random_permutation(Random *random, int32_t *order, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        uint32_t other = random_below(random, (uint32_t)i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}
