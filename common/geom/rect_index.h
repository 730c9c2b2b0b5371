// Finds which of many rectangles lie in a window, by a grid of bins. Rectangles may come and go.
#ifndef FABVEIL_GEOM_RECT_INDEX_H
#define FABVEIL_GEOM_RECT_INDEX_H

#include <stddef.h>

#include "geom/rect.h"

typedef struct {
    Rect rect;
    int32_t id;
} IndexedRect;

typedef struct {
    size_t first; // in `entries`
    int32_t count, room;
} RectBin;

typedef struct {
    Rect extent; // what lies beyond it is found too, but slowly
    Point shift; // a bin's sides, as powers of two
    int32_t columns, rows;
    int32_t count, fitted_count; // of rectangles now, and when the bins were made
    RectBin *bins;
    IndexedRect
        *entries; // an stb_ds array, with a copy of each rectangle for each bin that it is in
} RectIndex;

// Copies `count` rectangles, and fits the bins to their number, size and shape.
RectIndex rect_index_new(const IndexedRect *items, int32_t count);

// The same for an stb_ds array, whose indices become the ids.
RectIndex rect_index_of(const Rect *rects);
void rect_index_free(RectIndex *index);

// The points of the extent that belong to bins[bin].
Rect rect_index_bin_area(const RectIndex *index, int32_t bin);

// Ids must differ. The bins are fitted anew whenever they have become crowded.
void rect_index_add(RectIndex *index, IndexedRect item);
void rect_index_remove(RectIndex *index, IndexedRect item);

// Appends to the stb_ds array `*found` each rectangle that touches the window, once. Many threads
// may search at once.
void rect_index_find(const RectIndex *index, Rect window, IndexedRect **found);

#endif
