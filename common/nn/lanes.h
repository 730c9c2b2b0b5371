// Loops over rows of a few dozen values, where a call to memcpy() or the preamble of a widened
// loop would cost more than the work.
#ifndef FABVEIL_NN_LANES_H
#define FABVEIL_NN_LANES_H

#include <stddef.h>

enum { LANES = 8 };
typedef float Lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE void copy_values(float *to, const float *from, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        *(Lanes *)(to + i) = *(const Lanes *)(from + i);
    for (; i < count; i++)
        to[i] = from[i];
}

ALWAYS_INLINE void add_values(float *sum, const float *values, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        *(Lanes *)(sum + i) += *(const Lanes *)(values + i);
    for (; i < count; i++)
        sum[i] += values[i];
}

#endif
