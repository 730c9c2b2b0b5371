// Products with vectors that are mostly zero, as those after a ReLU are.
#ifndef FABVEIL_NN_SPARSE_TERMS_H
#define FABVEIL_NN_SPARSE_TERMS_H

#include <stdint.h>

#include "base/threads.h"
#include "nn/lanes.h"

typedef struct {
    int32_t index;
    float value;
} Term;

// Lists the values that are not zero, and returns how many. `terms` has room for `count`.
ALWAYS_INLINE int32_t find_terms(const float *values, int32_t count, Term *terms) {
    enum { GROUP = 32 };
    int32_t found = 0, first = 0;
    for (; first + GROUP <= count; first += GROUP) {
        static const uint32_t BITS[GROUP] = {
#define FOUR_BITS(i) 1U << (i), 2U << (i), 4U << (i), 8U << (i)
            FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
            FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};
        uint32_t mask = 0;
#pragma omp simd reduction(| : mask)
        for (int32_t i = 0; i < GROUP; i++)
            mask |= BITS[i] & -(uint32_t)(values[first + i] != 0);
        for (; mask; mask &= mask - 1) {
            int32_t index = first + __builtin_ctz(mask);
            terms[found++] = (Term){index, values[index]};
        }
    }
    for (; first < count; first++) {
        terms[found] = (Term){first, values[first]};
        found += values[first] != 0;
    }
    return found;
}

// `vectors` is a constant, so that the sums stay in registers.
#define DEFINE_ADD_STRIP(name, Vector)                                                         \
    ALWAYS_INLINE void name(float *sum, const Term *terms, int32_t count, const float *matrix, \
                            size_t width, int vectors) {                                       \
        Vector sums[8];                                                                        \
        for (int v = 0; v < vectors; v++)                                                      \
            sums[v] = ((const Vector *)sum)[v];                                                \
        for (int32_t i = 0; i < count; i++) {                                                  \
            const Vector *row = (const Vector *)(matrix + terms[i].index * width);             \
            for (int v = 0; v < vectors; v++)                                                  \
                sums[v] += terms[i].value * row[v];                                            \
        }                                                                                      \
        for (int v = 0; v < vectors; v++)                                                      \
            ((Vector *)sum)[v] = sums[v];                                                      \
    }

DEFINE_ADD_STRIP(add_strip, Lanes)
DEFINE_ADD_STRIP(add_wide_strip, WideLanes)

// Adds to `sum` each term's value times its row of the matrix.
ALWAYS_INLINE void add_terms(float *sum, const Term *terms, int32_t count, const float *matrix,
                             size_t width) {
    size_t first = 0;
    for (; has_wide_vectors() && first + 4 * WIDE_LANES <= width; first += 4 * WIDE_LANES)
        add_wide_strip(sum + first, terms, count, matrix + first, width, 4);
    for (; has_wide_vectors() && first + 2 * WIDE_LANES <= width; first += 2 * WIDE_LANES)
        add_wide_strip(sum + first, terms, count, matrix + first, width, 2);
    for (; first + 8 * LANES <= width; first += 8 * LANES)
        add_strip(sum + first, terms, count, matrix + first, width, 8);
    for (; first + 4 * LANES <= width; first += 4 * LANES)
        add_strip(sum + first, terms, count, matrix + first, width, 4);
    for (; first + 2 * LANES <= width; first += 2 * LANES)
        add_strip(sum + first, terms, count, matrix + first, width, 2);
    for (; first + LANES <= width; first += LANES)
        add_strip(sum + first, terms, count, matrix + first, width, 1);
    for (; first < width; first++) {
        float total = sum[first];
        for (int32_t i = 0; i < count; i++)
            total += terms[i].value * matrix[terms[i].index * width + first];
        sum[first] = total;
    }
}

#endif
