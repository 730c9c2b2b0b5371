// Layers that shrink images and have no weights.
#ifndef FABVEIL_NN_IMAGE_POOLING_H
#define FABVEIL_NN_IMAGE_POOLING_H

#include "nn/image/windows.h"

// Each channel's largest value in each window, as a row of the result. Among equal values the first
// takes the gradient. Padding is passed over, and every window has a row that is not padding.
Tensor *nn_max_windows(Tape *tape, Tensor *input, Windows windows);

// A row an image: its pixels one after another.
Tensor *nn_flatten(Tape *tape, Images input);

#endif
