// The fully connected layer over flattened images of which only some pixels are not zero.
#ifndef FABVEIL_NN_SPARSE_SPARSE_DENSE_H
#define FABVEIL_NN_SPARSE_SPARSE_DENSE_H

#include "nn/activation.h"
#include "nn/tape.h"

typedef struct {
    Tensor *pixels;
    const int32_t *place; // of each row among the pixels of its image
    int32_t places;
    int32_t image_count;
    const int32_t *first; // image i has rows first[i] up to first[i + 1]
} SparseImages;

// Gives what nn_flatten() and nn_dense() give, with the same weights, but reads and touches only
// the weights of inputs that are not zero. The others get no gradient, as suits those of a ReLU.
Tensor *nn_sparse_dense(Tape *tape, const char *name, SparseImages input, int32_t width,
                        Activation activation);

#endif
