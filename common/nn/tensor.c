#include "nn/tensor.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "base/memory.h"
#include "base/threads.h"
#include "nn/lanes.h"

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20, LEAST_HUGE_PAGES = 16 };

float *values_unset(size_t count) {
    void *values = memalign(CACHE_LINE, MAX(count, 1) * sizeof(float));
    if (!values)
        fail("out of memory; use a smaller input or a larger machine");
    size_t pages = count * sizeof(float) / HUGE_PAGE;
    if (pages >= LEAST_HUGE_PAGES)
        madvise((char *)values + -(uintptr_t)values % HUGE_PAGE, (pages - 1) * HUGE_PAGE,
                MADV_HUGEPAGE);
    return values;
}

float *values_new(size_t count) {
    return memset(values_unset(count), 0, count * sizeof(float));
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
    free(tensor->value);
    free(tensor->gradient);
    free(tensor->touched);
    tensor->value = tensor->gradient = NULL;
    tensor->touched = NULL;
}
