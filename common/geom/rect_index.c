#include "geom/rect_index.h"

#include <math.h>

#include "base/array.h"

static int32_t bin_of(const RectIndex *index, int64_t offset, int32_t count) {
    return (int32_t)MAX(0, MIN(offset / index->side, count - 1));
}

// The first and last bins, both included.
static Rect bins_under(const RectIndex *index, Rect rect) {
    int64_t x = index->extent.x0, y = index->extent.y0;
    return (Rect){
        bin_of(index, rect.x0 - x, index->columns), bin_of(index, rect.y0 - y, index->rows),
        bin_of(index, rect.x1 - x, index->columns), bin_of(index, rect.y1 - y, index->rows)};
}

// Bins this wide hold each rectangle a few times on average, however many overlap.
static int64_t typical_side(const Rect *rects) {
    double area = 0, sides = 0, count = 1 + LENGTH(rects);
    foreach (rect, rects) {
        double width = (double)rect->x1 - rect->x0, height = (double)rect->y1 - rect->y0;
        area += width * height;
        sides += width + height;
    }
    return (int64_t)(fmax(sqrt(area / count), sides / count / 4) / 2);
}

RectIndex rect_index_new(const Rect *rects, int32_t side) {
    RectIndex index = {rects, rects ? *rects : (Rect){0}};
    foreach (rect, rects)
        index.extent = rect_hull(index.extent, *rect);
    int64_t width = (int64_t)index.extent.x1 - index.extent.x0;
    int64_t height = (int64_t)index.extent.y1 - index.extent.y0;
    // No more bins than rectangles, however far apart those lie.
    index.side = MAX(side, 1 + (int64_t)((double)MAX(width, height) / sqrt(1 + LENGTH(rects))));
    index.side = MAX(index.side, typical_side(rects));
    index.columns = (int32_t)(width / index.side + 1);
    index.rows = (int32_t)(height / index.side + 1);
    index.bins = NEW(int32_t *, (size_t)index.columns * (size_t)index.rows);
    for (int32_t i = 0; i < LENGTH(rects); i++) {
        Rect bins = bins_under(&index, rects[i]);
        for (int32_t row = bins.y0; row <= bins.y1; row++)
            for (int32_t column = bins.x0; column <= bins.x1; column++)
                arrput(index.bins[row * index.columns + column], i);
    }
    return index;
}

void rect_index_free(RectIndex *index) {
    for (int32_t i = 0; i < index->columns * index->rows; i++)
        arrfree(index->bins[i]);
    free(index->bins);
}

void rect_index_find(const RectIndex *index, Rect window, int32_t **found) {
    Rect bins = bins_under(index, window);
    for (int32_t row = bins.y0; row <= bins.y1; row++)
        for (int32_t column = bins.x0; column <= bins.x1; column++)
            foreach (item, index->bins[row * index->columns + column]) {
                // Of the bins that both cover, only the first reports it.
                Rect own = bins_under(index, index->rects[*item]);
                if (column == MAX(own.x0, bins.x0) && row == MAX(own.y0, bins.y0) &&
                    rects_touch(index->rects[*item], window))
                    arrput(*found, *item);
            }
}
