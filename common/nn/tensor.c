#include "nn/tensor.h"

#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "base/prefetch.h"
#include "base/threads.h"
#include "nn/lanes.h"

enum { CLEARED_ALONE = 1 << 15, CLEARED_BLOCK = 1 << 12 };

// The byte before the values says how far into their block they start. memalign() would cut off the
// spare bytes, and the block, once freed, would be too small for the next pass's same request.
float *values_unset(size_t count) {
    uint8_t *block = reallocate(NULL, count * sizeof(float) + CACHE_LINE);
    uint8_t offset = CACHE_LINE - (uintptr_t)block % CACHE_LINE;
    block[offset - 1] = offset;
    return (float *)(block + offset);
}

void values_free(float *values) {
    uint8_t *start = (uint8_t *)values;
    free(values ? start - start[-1] : NULL);
}

float *values_clear(float *values, size_t count) {
    if (count <= CLEARED_ALONE)
        return memset(values, 0, count * sizeof(float));
#pragma omp parallel for
    for (size_t first = 0; first < count; first += CLEARED_BLOCK)
        memset(values + first, 0, MIN(CLEARED_BLOCK, count - first) * sizeof(float));
    return values;
}

float *values_new(size_t count) {
    return values_clear(values_unset(count), count);
}

void transpose(float *to, const float *from, size_t rows, size_t columns) {
    enum { BAND = CACHE_LINE / sizeof(float) };
    for (size_t first = 0; first < rows; first += BAND)
        for (size_t column = 0; column < columns; column++)
            for (size_t row = first; row < MIN(first + BAND, rows); row++)
                to[column * rows + row] = from[row * columns + column];
}

float *values_transposed(const float *from, size_t rows, size_t columns) {
    float *to = values_unset(rows * columns);
    transpose(to, from, rows, columns);
    return to;
}

float *tensor_gradient(Tensor *tensor) {
    if (!tensor->wants_gradient)
        return NULL;
    if (!tensor->gradient)
        tensor->gradient = values_new(tensor_size(tensor));
    return tensor->gradient;
}

VECTORISED void tensor_add_gradient(Tensor *tensor, const float *values) {
    add_values(tensor_gradient(tensor), values, tensor_size(tensor));
}

void tensor_clear(Tensor *tensor) {
    values_free(tensor->value);
    values_free(tensor->gradient);
    free(tensor->touched);
    tensor->value = tensor->gradient = NULL;
    tensor->touched = NULL;
}
