// Products with a small second matrix. oneDNN would spend as long on rearranging the operands as on
// multiplying them; here they are read where they lie. With oneDNN's product in their place, a
// whole nnscore of split-vecimg takes twice as long, and its training 1.7 times.
#ifndef FABVEIL_NN_THIN_PRODUCT_H
#define FABVEIL_NN_THIN_PRODUCT_H

#include "nn/operands.h"

enum { THIN_STRIP = 16 };

// Products of one shape, and the steps from each one's matrices to the next one's.
typedef struct {
    int32_t count;
    int64_t product, a, b;
} Series;

// As matrix_product(), for columns in whole strips and a `b` that is not transposed.
void thin_products(Series series, Product product, Operand a, Operand b);

#endif
