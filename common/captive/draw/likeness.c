#include "captive/draw/likeness.h"

#include "base/array.h"
#include "captive/draw/schematic.h"
#include "geom/cover.h"

Rect *layer_centred(const Cell *cell, int32_t layer, bool is_mirrored, Rect outline) {
    Point from = rect_centre(cell->outline), to = rect_centre(outline);
    Rect *rects = cell_rects(cell, layer);
    foreach (rect, rects)
        *rect = rect_moved(is_mirrored ? rect_mirrored_in(*rect, cell->outline) : *rect,
                           (Point){to.x - from.x, to.y - from.y});
    return rects;
}

double likeness(const Rect *a, const Rect *b) {
    Rect *both = rects_copy(a);
    APPEND_ALL(both, b);
    double sum = cover_area(a) + cover_area(b), shared = sum - cover_area(both);
    arrfree(both);
    return sum > 0 ? 2 * shared / sum : 0;
}
