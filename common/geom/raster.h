// The rasteriser: which pixels a rectangle of a layout covers.
#ifndef FABVEIL_GEOM_RASTER_H
#define FABVEIL_GEOM_RASTER_H

#include "geom/rect.h"

// Both in the layout's units.
typedef struct {
    Point origin;  // the lower left corner of pixel (0, 0)
    int32_t pixel; // the side of a pixel
} PixelGrid;

static inline int32_t floor_quotient(int64_t dividend, int64_t divisor) {
    return (int32_t)(dividend / divisor - (dividend % divisor < 0));
}

static inline int32_t first_centre_from(int32_t at, int32_t origin, int32_t pixel) {
    return -floor_quotient(pixel - 2 * ((int64_t)at - origin), 2 * (int64_t)pixel);
}

// The results hold x0 <= x < x1 and y0 <= y < y1, and may reach beyond the picture.

// The pixels whose centres lie in `rect`, which keeps areas true. A centre on its lower or left
// edge counts.
static inline Rect pixels_covered(PixelGrid grid, Rect rect) {
    return (Rect){first_centre_from(rect.x0, grid.origin.x, grid.pixel),
                  first_centre_from(rect.y0, grid.origin.y, grid.pixel),
                  first_centre_from(rect.x1, grid.origin.x, grid.pixel),
                  first_centre_from(rect.y1, grid.origin.y, grid.pixel)};
}

// The pixels that share area with `rect`, so that a thin wire never vanishes. A rect without width
// or height gets the pixels in which it lies.
Rect pixels_touched(PixelGrid grid, Rect rect);

// The part of `pixels` inside a picture of this size; it may be empty, but is never inverted.
static inline Rect pixels_clipped(Rect pixels, int32_t width, int32_t height) {
    return (Rect){MIN(MAX(pixels.x0, 0), width), MIN(MAX(pixels.y0, 0), height),
                  MIN(MAX(pixels.x1, 0), width), MIN(MAX(pixels.y1, 0), height)};
}

// The part of the layout that these pixels show.
Rect pixels_in_layout(PixelGrid grid, Rect pixels);

#endif
