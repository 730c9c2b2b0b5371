#include "nn/muon.h"

#include <math.h>
#include <sys/param.h>

#include "nn/lanes.h"
#include "nn/matrix_product.h"

static const float MEMORY = 0.9F, ADAMS_STEP = 0.2F;
// Each Newton-Schulz step takes a singular value s to a sum of s, s^3 and s^5.
static const float LINEAR_TERM = 3.4445F, CUBIC_TERM = -4.775F, QUINTIC_TERM = 2.0315F;
enum { STEPS = 5, NARROWEST = 5 };

bool muon_suits(const Tensor *weights) {
    return MIN(weights->rows, weights->columns) >= NARROWEST;
}

static void scale_values(float *values, float scale, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] *= scale;
}

// Brings the singular values near 1.
static void orthogonalise(float *matrix, int32_t rows, int32_t width) {
    size_t size = (size_t)rows * width, square = (size_t)width * width;
    float *gram = values_unset(square), *factor = values_unset(square), *next = values_unset(size);
    scale_values(matrix, 1 / (sqrtf(dot_product(matrix, matrix, size)) + 1e-12F), size);
    for (int step = 0; step < STEPS; step++) {
        matrix_product((Product){width, width, rows, gram, width}, (Operand){matrix, width, true},
                       (Operand){matrix, width});
        matrix_product((Product){width, width, width, factor, width}, (Operand){gram, width},
                       (Operand){gram, width});
        for (size_t i = 0; i < square; i++)
            factor[i] = QUINTIC_TERM * factor[i] + CUBIC_TERM * gram[i];
        for (int32_t i = 0; i < width; i++)
            factor[i * width + i] += LINEAR_TERM;
        matrix_product((Product){rows, width, width, next, width}, (Operand){matrix, width},
                       (Operand){factor, width});
        copy_values(matrix, next, size);
    }
    values_free(next);
    values_free(factor);
    values_free(gram);
}

void muon_direction(Tensor *weights, float gradient_scale, float *momentum, float *direction) {
    size_t size = tensor_size(weights);
    for (size_t i = 0; i < size; i++) {
        // The tiny term keeps idle momentum, and its powers, from becoming slow subnormal numbers.
        float gradient = gradient_scale * weights->gradient[i] + 1e-14F;
        momentum[i] = MEMORY * momentum[i] + gradient;
        direction[i] = MEMORY * momentum[i] + gradient; // Nesterov's look ahead
        weights->gradient[i] = 0;
    }
    orthogonalise(direction, weights->rows, weights->columns);
    scale_values(direction, ADAMS_STEP * sqrtf((float)MAX(weights->rows, weights->columns)), size);
}
