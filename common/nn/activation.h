// Activations, applied in place by the layers that end with one.
#ifndef FABVEIL_NN_ACTIVATION_H
#define FABVEIL_NN_ACTIVATION_H

#include <stddef.h>

typedef enum { LINEAR, RELU, LEAKY_RELU } Activation;

// Below zero; above, it is 1.
static inline float activation_slope(Activation activation) {
    return (const float[]){[LINEAR] = 1, [RELU] = 0, [LEAKY_RELU] = 0.01F}[activation];
}

void activate(Activation activation, float *values, size_t count);

// Turns the gradient of the activated values into that of the values before.
void activate_backward(Activation activation, const float *activated, float *gradient,
                       size_t count);

#endif
