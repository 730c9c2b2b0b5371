// Matrix products, and the adapter round oneDNN: no other file calls it.
//
// Each product runs on the calling thread alone. Layers split their work into pieces of fixed size
// and share those out, so sums are taken in one order at any thread count.
#ifndef FABVEIL_NN_MATRIX_PRODUCT_H
#define FABVEIL_NN_MATRIX_PRODUCT_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const float *values;
    int64_t stride; // between stored rows
    bool transposed;
} Operand;

typedef struct {
    int64_t rows, columns, depth;
    float *values;
    int64_t stride;
    bool adds;         // to the values that are there
    const float *bias; // or else, unless NULL, to this row
} Product;

// Multiplies a, which is rows x depth, by b, which is depth x columns.
void matrix_product(Product product, Operand a, Operand b);

#endif
