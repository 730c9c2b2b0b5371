// Loops over plain arrays. They are inline so that a VECTORISED caller widens them.
#ifndef FABVEIL_NN_VECTOR_H
#define FABVEIL_NN_VECTOR_H

#include <stddef.h>

// sum += scale * values
static inline __attribute__((always_inline)) void
add_scaled(float *restrict sum, const float *restrict values, float scale, size_t count) {
    for (size_t i = 0; i < count; i++)
        sum[i] += scale * values[i];
}

#endif
