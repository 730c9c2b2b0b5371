// What the ways of computing a convolution share.
#ifndef FABVEIL_NN_IMAGE_FILTERING_H
#define FABVEIL_NN_IMAGE_FILTERING_H

#include "nn/activation.h"
#include "nn/tape.h"

typedef struct {
    Tensor *input, *output;
    Tensor *weights, *bias; // as convolution.h says
    Activation activation;
    bool learns;
} Filtering;

// Fetches the weights, and makes an output with a row for each of so many windows.
Filtering filtering_new(Tape *tape, const char *name, Tensor *input, int32_t taps, int32_t windows,
                        int32_t filters, Activation activation);

// Keeps a copy of `pass` for `backward`, if anything wants a gradient.
void filtering_remember(Tape *tape, const Filtering *layer, Backward *backward, const void *pass,
                        size_t pass_size);

#endif
