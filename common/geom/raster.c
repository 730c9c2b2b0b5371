#include "geom/raster.h"

Rect pixels_touched(PixelGrid grid, Rect rect) {
    int64_t x = grid.origin.x, y = grid.origin.y;
    return (Rect){floor_quotient(rect.x0 - x, grid.pixel), floor_quotient(rect.y0 - y, grid.pixel),
                  floor_quotient(MAX(rect.x0 - x, rect.x1 - x - 1), grid.pixel) + 1,
                  floor_quotient(MAX(rect.y0 - y, rect.y1 - y - 1), grid.pixel) + 1};
}

Rect pixels_in_layout(PixelGrid grid, Rect pixels) {
    Rect scaled = {pixels.x0 * grid.pixel, pixels.y0 * grid.pixel, pixels.x1 * grid.pixel,
                   pixels.y1 * grid.pixel};
    return rect_moved(scaled, grid.origin);
}
