// Matrix products, and the adapter round oneDNN: no other file calls it.
//
// Each product runs on the calling thread alone. Layers split their work into pieces of fixed size
// and share those out, so sums are taken in one order at any thread count.
#ifndef FABVEIL_NN_MATRIX_PRODUCT_H
#define FABVEIL_NN_MATRIX_PRODUCT_H

#include "nn/operands.h"

// Multiplies a, which is rows x depth, by b, which is depth x columns.
void matrix_product(Product product, Operand a, Operand b);

#endif
