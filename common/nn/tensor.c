#include "nn/tensor.h"

#include <sys/mman.h>

#include "base/memory.h"

enum { HUGE_PAGE = 2 << 20, LEAST_HUGE_PAGES = 16 };

float *values_new(size_t count) {
    float *values = NEW(float, count);
    size_t pages = count * sizeof(float) / HUGE_PAGE;
    if (pages >= LEAST_HUGE_PAGES)
        madvise((char *)values + -(uintptr_t)values % HUGE_PAGE, (pages - 1) * HUGE_PAGE,
                MADV_HUGEPAGE);
    return values;
}

float *tensor_gradient(Tensor *tensor) {
    if (!tensor->wants_gradient)
        return NULL;
    if (!tensor->gradient)
        tensor->gradient = values_new(tensor_size(tensor));
    return tensor->gradient;
}

void tensor_clear(Tensor *tensor) {
    free(tensor->value);
    free(tensor->gradient);
    free(tensor->touched);
    tensor->value = tensor->gradient = NULL;
    tensor->touched = NULL;
}
