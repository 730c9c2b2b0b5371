// Layers that move whole rows, as along the edges of a graph.
#ifndef FABVEIL_NN_ROWS_H
#define FABVEIL_NN_ROWS_H

#include "nn/tape.h"

// Row i of the result, which has `rows` rows, is row index[i] of the input.
Tensor *nn_gather(Tape *tape, Tensor *input, const int32_t *index, int32_t rows);

// Row r of the result, which has `rows` rows, is the sum of share[i] times row i of the input over
// all i with index[i] == r. The shares are constants.
Tensor *nn_pool(Tape *tape, Tensor *input, const int32_t *index, const float *share, int32_t rows);

// The first input plus `share` times the second, which has the same shape.
Tensor *nn_add(Tape *tape, Tensor *first, Tensor *second, float share);

// The same values, in rows of `columns`.
Tensor *nn_reshape(Tape *tape, Tensor *input, int32_t columns);

#endif
