// The rasteriser: which pixels a rectangle of a layout covers.
#ifndef FABVEIL_GEOM_RASTER_H
#define FABVEIL_GEOM_RASTER_H

#include "geom/rect.h"

// Both in the layout's units.
typedef struct {
    Point origin;  // the lower left corner of pixel (0, 0)
    int32_t pixel; // the side of a pixel
} PixelGrid;

// The results hold x0 <= x < x1 and y0 <= y < y1, and may reach beyond the picture.

// The pixels whose centres lie in `rect`, which keeps areas true. A centre on its lower or left
// edge counts.
Rect pixels_covered(PixelGrid grid, Rect rect);

// The pixels that share area with `rect`, so that a thin wire never vanishes. A rect without width
// or height gets the pixels in which it lies.
Rect pixels_touched(PixelGrid grid, Rect rect);

// The part of `pixels` inside a picture of this size; it may be empty, but is never inverted.
Rect pixels_clipped(Rect pixels, int32_t width, int32_t height);

// The part of the layout that these pixels show.
Rect pixels_in_layout(PixelGrid grid, Rect pixels);

#endif
