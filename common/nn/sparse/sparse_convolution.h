// Convolution whose time goes by the number of inputs and gradients that are not zero.
#ifndef FABVEIL_NN_SPARSE_SPARSE_CONVOLUTION_H
#define FABVEIL_NN_SPARSE_SPARSE_CONVOLUTION_H

#include "nn/image/windows.h"

// What nn_convolve() gives with ReLU and the same weights, over any list of windows: a row of the
// result for each.
Tensor *nn_convolve_sparse(Tape *tape, const char *name, Tensor *input, Windows windows,
                           int32_t filters);

#endif
