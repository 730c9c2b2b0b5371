// Convolution with a bias and an activation.
//
// Its weights are NAME, with a row for each tap and channel and a column a filter, and NAME.bias.
#ifndef FABVEIL_NN_IMAGE_CONVOLUTION_H
#define FABVEIL_NN_IMAGE_CONVOLUTION_H

#include "nn/activation.h"
#include "nn/image/windows.h"

typedef struct {
    int32_t filters;
    Activation activation;
    Slide slide;
} Convolution;

Images nn_convolve(Tape *tape, const char *name, Images input, Convolution convolution);

#endif
