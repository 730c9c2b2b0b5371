#include "geom/region.h"

#include "base/array.h"

static void insist(pixman_bool_t has_worked) {
    if (!has_worked)
        fail(OUT_OF_MEMORY);
}

Region region_of(const Rect *rects, Rect window) {
    pixman_box32_t *boxes = reallocate(NULL, arrlenu(rects) * sizeof *boxes);
    int count = 0;
    foreach (rect, rects) {
        Rect part = rect_within(*rect, window);
        boxes[count] = (pixman_box32_t){part.x0, part.y0, part.x1, part.y1};
        count += (part.x0 < part.x1) & (part.y0 < part.y1);
    }
    Region region;
    insist(pixman_region32_init_rects(&region, boxes, count));
    free(boxes);
    return region;
}

Region region_without(Region *region, Region taken) {
    insist(pixman_region32_subtract(&taken, region, &taken));
    return taken;
}

Region region_outside(Rect rect, Region taken) {
    pixman_box32_t box = {rect.x0, rect.y0, rect.x1, rect.y1};
    Region whole;
    insist(pixman_region32_init_rects(&whole, &box, rect.x0 < rect.x1 && rect.y0 < rect.y1));
    return region_without(&whole, taken);
}

Region region_moved(Region *region, Point by) {
    Region moved;
    pixman_region32_init(&moved);
    insist(pixman_region32_copy(&moved, region));
    pixman_region32_translate(&moved, by.x, by.y);
    return moved;
}

void region_to_tiles(Region region, Rect **tiles) {
    int count = 0;
    const pixman_box32_t *boxes = pixman_region32_rectangles(&region, &count);
    for (int i = 0; i < count; i++)
        arrput(*tiles, ((Rect){boxes[i].x1, boxes[i].y1, boxes[i].x2, boxes[i].y2}));
    pixman_region32_fini(&region);
}
