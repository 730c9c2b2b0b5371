// The values that flow through a network.
#ifndef FABVEIL_NN_TENSOR_H
#define FABVEIL_NN_TENSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A matrix, row after row.
typedef struct {
    int32_t rows, columns;
    float *value;
    float *gradient; // NULL until something flows into it
    bool wants_gradient;
    bool *touched; // the rows that have a gradient; NULL unless a layer keeps track
} Tensor;

static inline size_t tensor_size(const Tensor *tensor) {
    return (size_t)tensor->rows * (size_t)tensor->columns;
}

static inline float *tensor_row(const Tensor *tensor, int32_t row) {
    return tensor->value + (size_t)row * (size_t)tensor->columns;
}

// Memory that starts on a cache line.
float *values_unset(size_t count);
float *values_new(size_t count); // zeroed
void values_free(float *values);

float *values_clear(float *values, size_t count); // returns `values`

// `from` has `rows` and `columns`. The second makes its own memory, as above.
void transpose(float *to, const float *from, size_t rows, size_t columns);
float *values_transposed(const float *from, size_t rows, size_t columns);

// The array that backward passes add to, zeroed at first use; NULL if no gradient is wanted.
// Call it before going parallel.
float *tensor_gradient(Tensor *tensor);

void tensor_add_gradient(Tensor *tensor, const float *values); // it wants one

// Frees its arrays.
void tensor_clear(Tensor *tensor);

#endif
