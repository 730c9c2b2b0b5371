// Checks backward passes against finite differences.
#ifndef FABVEIL_TESTS_GRADIENT_H
#define FABVEIL_TESTS_GRADIENT_H

#include "nn/tape.h"

// Runs layers on the tape and returns a loss, leaving its gradient in the last tensor.
typedef double Objective(Tape *tape, Tensor *input);

// A loss that gives every value of `output` a different, fixed slope.
double probe_loss(Tensor *output);

// Fails the test unless the gradients of a random input and of every weight are right.
void check_gradients(Objective *objective, int32_t rows, int32_t columns);

#endif
