// The fully connected layer:
//
//     output = residual + activation(bias + sum of input * weights + sum of looked-up rows)
//
// Several inputs act as one that is their concatenation. Lookups let a layer over the edges of a
// graph use what was computed once for each node.
#ifndef FABVEIL_NN_DENSE_H
#define FABVEIL_NN_DENSE_H

#include "nn/activation.h"
#include "nn/tape.h"

enum { DENSE_INPUTS = 6, DENSE_LOOKUPS = 4 };

// Row i of the output gains row index[i] of `table`.
typedef struct {
    Tensor *table;
    const int32_t *index;
} Lookup;

typedef struct {
    int32_t width;
    Activation activation;
    Tensor *inputs[DENSE_INPUTS]; // at least one; all have the same rows
    Lookup lookups[DENSE_LOOKUPS];
    Tensor *residual;
} Dense;

// Its weights are NAME.0, NAME.1 and so on, one matrix an input, and NAME.bias.
Tensor *nn_dense(Tape *tape, const char *name, Dense layer);

#endif
