// Loops over rows of a few dozen values, where a call to memcpy() or the preamble of a widened
// loop would cost more than the work.
#ifndef FABVEIL_NN_LANES_H
#define FABVEIL_NN_LANES_H

#include <stddef.h>

enum { LANES = 8 };
typedef float Lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));

// Worth using only if has_wide_vectors().
enum { WIDE_LANES = 16 };
typedef float WideLanes
    __attribute__((vector_size(WIDE_LANES * sizeof(float)), aligned(4), may_alias));

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE void copy_values(float *to, const float *from, size_t count) {
    if (count < LANES) {
        for (size_t i = 0; i < count; i++)
            to[i] = from[i];
        return;
    }
    for (size_t i = 0; i + LANES < count; i += LANES)
        *(Lanes *)(to + i) = *(const Lanes *)(from + i);
    *(Lanes *)(to + count - LANES) = *(const Lanes *)(from + count - LANES); // may overlap
}

ALWAYS_INLINE void add_values(float *sum, const float *values, size_t count) {
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        *(Lanes *)(sum + i) += *(const Lanes *)(values + i);
    for (; i < count; i++)
        sum[i] += values[i];
}

// sum += scale * values
ALWAYS_INLINE void add_scaled(float *restrict sum, const float *restrict values, float scale,
                              size_t count) {
    for (size_t i = 0; i < count; i++)
        sum[i] += scale * values[i];
}

// largest = the larger of it and `values`, channel by channel.
ALWAYS_INLINE void raise_values(float *restrict largest, const float *restrict values,
                                size_t count) {
    for (size_t i = 0; i < count; i++)
        largest[i] = values[i] > largest[i] ? values[i] : largest[i];
}

ALWAYS_INLINE float dot_product(const float *a, const float *b, size_t count) {
    Lanes sums = {0};
    float sum = 0;
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        sums += *(const Lanes *)(a + i) * *(const Lanes *)(b + i);
    for (; i < count; i++)
        sum += a[i] * b[i];
    for (i = 0; i < LANES; i++)
        sum += sums[i];
    return sum;
}

#endif
