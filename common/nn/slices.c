#include "nn/slices.h"

#include <string.h>
#include <sys/param.h>

#include "base/threads.h"
#include "nn/lanes.h"
#include "nn/tensor.h"

enum { MOST_SLICES = 8, LINE_VALUES = 16 };

VECTORISED static void add_to_first(float *sums, int32_t count, size_t stride) {
    for (int32_t i = 1; i < count; i++)
        add_values(sums, sums + i * stride, stride);
}

float *sum_slices(SliceWork *work, const void *context, int32_t pieces, size_t size) {
    int32_t count = MAX(1, MIN(pieces, MOST_SLICES));
    size_t stride = roundup(size, LINE_VALUES); // threads share no cache line
    float *sums = values_unset(count * stride);
#pragma omp parallel for if (count > 1)
    for (int32_t i = 0; i < count; i++)
        work(context, (Slice){i, count, memset(sums + i * stride, 0, stride * sizeof(float))});
    add_to_first(sums, count, stride);
    return sums;
}
