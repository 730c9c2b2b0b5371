#include "geom/raster.h"

static int32_t floor_quotient(int64_t dividend, int64_t divisor) {
    return (int32_t)(dividend / divisor - (dividend % divisor < 0));
}

static int32_t first_centre_from(int32_t at, int32_t origin, int32_t pixel) {
    return -floor_quotient(pixel - 2 * ((int64_t)at - origin), 2 * (int64_t)pixel);
}

Rect pixels_covered(PixelGrid grid, Rect rect) {
    return (Rect){first_centre_from(rect.x0, grid.origin.x, grid.pixel),
                  first_centre_from(rect.y0, grid.origin.y, grid.pixel),
                  first_centre_from(rect.x1, grid.origin.x, grid.pixel),
                  first_centre_from(rect.y1, grid.origin.y, grid.pixel)};
}

Rect pixels_touched(PixelGrid grid, Rect rect) {
    int64_t x = grid.origin.x, y = grid.origin.y;
    return (Rect){floor_quotient(rect.x0 - x, grid.pixel), floor_quotient(rect.y0 - y, grid.pixel),
                  floor_quotient(MAX(rect.x0 - x, rect.x1 - x - 1), grid.pixel) + 1,
                  floor_quotient(MAX(rect.y0 - y, rect.y1 - y - 1), grid.pixel) + 1};
}

static int32_t clamped(int32_t value, int32_t most) {
    return MIN(MAX(value, 0), most);
}

Rect pixels_clipped(Rect pixels, int32_t width, int32_t height) {
    return (Rect){clamped(pixels.x0, width), clamped(pixels.y0, height), clamped(pixels.x1, width),
                  clamped(pixels.y1, height)};
}

Rect pixels_in_layout(PixelGrid grid, Rect pixels) {
    Rect scaled = {pixels.x0 * grid.pixel, pixels.y0 * grid.pixel, pixels.x1 * grid.pixel,
                   pixels.y1 * grid.pixel};
    return rect_moved(scaled, grid.origin);
}
