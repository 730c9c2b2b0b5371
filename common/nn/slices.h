// Sums that threads share, yet are the same bytes at any thread count: the work is cut into a few
// slices that each add to a sum of their own, and those are added in order.
#ifndef FABVEIL_NN_SLICES_H
#define FABVEIL_NN_SLICES_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int32_t index, count;
    float *sum; // starts as zero
} Slice;

typedef void SliceWork(const void *context, Slice slice);

// Cuts work of so many pieces into slices, and returns their sum of `size` values for the caller
// to values_free().
float *sum_slices(SliceWork *work, const void *context, int32_t pieces, size_t size);

// A slice's run of `count` things is from slice_start() up to slice_end().
static inline int32_t slice_start(Slice slice, int32_t count) {
    return (int32_t)((int64_t)slice.index * count / slice.count);
}

static inline int32_t slice_end(Slice slice, int32_t count) {
    slice.index++;
    return slice_start(slice, count);
}

#endif
