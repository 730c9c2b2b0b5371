// The adapter round oneDNN: no other file calls it.
//
// Each kernel runs on the calling thread alone. Layers split their work into pieces of fixed size
// and share those out, so sums are taken in one order at any thread count.
#ifndef FABVEIL_NN_KERNELS_H
#define FABVEIL_NN_KERNELS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const float *values;
    int64_t stride; // between stored rows
    bool transposed;
} Operand;

// product = keep * product + a * b, where a is rows x depth and b is depth x columns.
void matrix_product(int64_t rows, int64_t columns, int64_t depth, Operand a, Operand b, float keep,
                    float *product, int64_t product_stride);

#endif
