#include "captive/image/islands.h"

#include "base/array.h"

static const double DEFAULT_SQUARES = 2.5;

// Clears the shape that holds `seed`, and lists its pixels.
static void take_shape(Bitmap *left, Point seed, Point **shape) {
    CLEAR(*shape);
    arrput(*shape, seed);
    bitmap_flip(left, seed.x, seed.y);
    for (int32_t i = 0; i < LENGTH(*shape); i++) {
        Point at = (*shape)[i];
        Point neighbours[] = {
            {at.x - 1, at.y}, {at.x + 1, at.y}, {at.x, at.y - 1}, {at.x, at.y + 1}};
        foreach (next, neighbours, ((Span){0, COUNT_OF(neighbours)}))
            if (next->x >= 0 && next->x < left->width && next->y >= 0 && next->y < left->height &&
                bitmap_get(left, next->x, next->y)) {
                bitmap_flip(left, next->x, next->y);
                arrput(*shape, *next);
            }
    }
}

static int32_t remove_small_shapes(Bitmap *plane, double most_pixels) {
    Bitmap left = bitmap_copy(plane);
    Rect bounds = bitmap_bounds(plane);
    Point *shape = NULL;
    int32_t removed = 0;
    for (int32_t y = bounds.y0; y < bounds.y1; y++)
        for (int32_t x = bounds.x0; x < bounds.x1; x++) {
            if (!bitmap_get(&left, x, y))
                continue;
            take_shape(&left, (Point){x, y}, &shape);
            if (LENGTH(shape) > most_pixels)
                continue;
            removed++;
            foreach (pixel, shape)
                bitmap_flip(plane, pixel->x, pixel->y);
        }
    arrfree(shape);
    bitmap_free(&left);
    return removed;
}

bool shows_bare_contacts(const Image *image, int32_t plane) {
    return plane == image_plane_of(image, ROLE_CONTACT) &&
           plane != image_plane_of(image, ROLE_METAL);
}

int32_t image_remove_islands(Image *image, double largest) {
    double width = (double)image->library->rules.metal_width / PM_PER_NM;
    double pixel = (double)image->pixel / PM_PER_NM;
    if (largest == 0 && width <= 0)
        fail("%s comes without a metal width to judge islands by; give --area", image->name);
    double most_pixels =
        (largest > 0 ? largest : DEFAULT_SQUARES * width * width) / (pixel * pixel);
    int32_t removed = 0;
    for (int32_t plane = 0; plane < image->plane_count; plane++)
        if (!shows_bare_contacts(image, plane))
            removed += remove_small_shapes(&image->planes[plane], most_pixels);
    return removed;
}
