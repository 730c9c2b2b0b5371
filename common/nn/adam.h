// The Adam optimiser, with decoupled weight decay and a bound on the gradient's length.
#ifndef FABVEIL_NN_ADAM_H
#define FABVEIL_NN_ADAM_H

#include "nn/model.h"

// Set the first three members and leave the rest zero.
typedef struct {
    float decay;            // each step shrinks the weights by this times the rate
    float longest_gradient; // 0 for no bound
    bool uses_muon;         // for the matrices that it suits
    int32_t steps;
    float **moments; // for each of the model's weights: its means and its mean squares
} Adam;

// Moves every weight that has a gradient, and zeroes that gradient. Where a tensor keeps track of
// the rows touched, the others and their moments stay as they are.
void adam_step(Adam *adam, Model *model, double rate);
void adam_free(Adam *adam);

// A rate that climbs to `peak` and then falls to nearly 0 as `progress` goes from 0 to 1.
double one_cycle_rate(double peak, double progress);

#endif
