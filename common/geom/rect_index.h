// Finds which of many rectangles lie in a window, by a grid of bins.
#ifndef FABVEIL_GEOM_RECT_INDEX_H
#define FABVEIL_GEOM_RECT_INDEX_H

#include "geom/rect.h"

typedef struct {
    const Rect *rects;
    Rect extent;
    int64_t side;
    int32_t columns, rows;
    int32_t **bins; // an stb_ds array of indices for each
} RectIndex;

// `rects` is an stb_ds array that outlives the index. Bins are at least `side` wide.
RectIndex rect_index_new(const Rect *rects, int32_t side);
void rect_index_free(RectIndex *index);

// Appends to the stb_ds array `*found` the index of each rectangle that touches the window, once.
void rect_index_find(const RectIndex *index, Rect window, int32_t **found);

#endif
