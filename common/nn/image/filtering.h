// What the ways of computing a convolution share.
#ifndef FABVEIL_NN_IMAGE_FILTERING_H
#define FABVEIL_NN_IMAGE_FILTERING_H

#include "nn/activation.h"
#include "nn/slices.h"
#include "nn/tape.h"

typedef struct {
    Tensor *input, *output;
    Tensor *weights, *bias; // as convolution.h says
    Activation activation;
    bool learns;
    float *filters; // during filtering_backward(): the weights with a row a filter
} Filtering;

// Fetches the weights, and makes an output with a row for each of so many windows.
Filtering filtering_new(Tape *tape, const char *name, Tensor *input, int32_t taps, int32_t windows,
                        int32_t filters, Activation activation);

// Keeps a copy of `pass` for `backward`, if anything wants a gradient.
void filtering_remember(Tape *tape, const Filtering *layer, Backward *backward, const void *pass,
                        size_t pass_size);

// Runs a backward pass in slices, of work of so many pieces. A slice's sum takes the gradient of
// the bias and then that of the weights, which has a row a filter if it `is_by_filter`.
void filtering_backward(Filtering *layer, SliceWork *work, const void *pass, int32_t pieces,
                        bool is_by_filter);

#endif
