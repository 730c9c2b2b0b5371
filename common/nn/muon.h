// Muon, as Jordan et al. describe it: a matrix moves along its momentum with all singular values
// made nearly equal, so that directions which the gradient seldom takes are learnt as fast as the
// common ones.
#ifndef FABVEIL_NN_MUON_H
#define FABVEIL_NN_MUON_H

#include "nn/tensor.h"

// Biases and output layers are too narrow to gain, and are left to Adam.
bool muon_suits(const Tensor *weights);

// Takes the gradient, times `gradient_scale`, into `momentum` and zeroes it. Fills `direction` with
// the way uphill, about as long as Adam's. Both arrays have the weights' size.
void muon_direction(Tensor *weights, float gradient_scale, float *momentum, float *direction);

#endif
