// The matrices that a product reads, and the one that it writes.
#ifndef FABVEIL_NN_OPERANDS_H
#define FABVEIL_NN_OPERANDS_H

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

#endif
