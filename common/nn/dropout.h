// Dropout.
#ifndef FABVEIL_NN_DROPOUT_H
#define FABVEIL_NN_DROPOUT_H

#include "nn/tape.h"

// In training, zeroes each value with chance `rate`, which is below 1, and scales up the rest.
// It draws from the tape's `random`, which the caller sets afresh for each pass. Any other tape
// gets `input` itself.
Tensor *nn_dropout(Tape *tape, Tensor *input, float rate);

#endif
