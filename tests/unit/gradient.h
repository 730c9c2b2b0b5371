// Checks backward passes against finite differences, and fast paths against plain ones.
#ifndef FABVEIL_TESTS_GRADIENT_H
#define FABVEIL_TESTS_GRADIENT_H

#include "nn/image/pooling.h"

// Runs layers on the tape and returns a loss, leaving its gradient in the last tensor.
typedef double Objective(Tape *tape, Tensor *input);

// A loss that gives every value of `output` a different, fixed slope.
double probe_loss(Tensor *output);

// Fails the test unless the gradients of a random input and of every weight are right.
void check_gradients(Objective *objective, int32_t rows, int32_t columns);

// Fails the test unless they differ by no more than rounding, and are not all zero.
void assert_close(const float *found, const float *expected, size_t count);

// Pools over squares of `size` laid side by side; a remainder is left out.
Images max_pool(Tape *tape, Images input, int32_t size);

#endif
