#include "nn/activation.h"

#include "base/threads.h"

VECTORISED void activate(Activation activation, float *values, size_t count) {
    float slope = activation_slope(activation);
    for (size_t i = 0; activation != LINEAR && i < count; i++)
        values[i] = values[i] > 0 ? values[i] : slope * values[i];
}

VECTORISED void activate_backward(Activation activation, const float *activated, float *gradient,
                                  size_t count) {
    float slope = activation_slope(activation);
    for (size_t i = 0; activation != LINEAR && i < count; i++)
        gradient[i] *= activated[i] > 0 ? 1 : slope;
}
