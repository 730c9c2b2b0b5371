#include "geom/cover.h"

#include "base/array.h"
#include "geom/region.h"
#include "geom/touching.h"

int32_t rects_find(const Rect *rects, Rect rect) {
    for (int32_t i = 0; i < LENGTH(rects); i++)
        if (rects_equal(rects[i], rect))
            return i;
    return -1;
}

Rect *rects_copy(const Rect *rects) {
    Rect *copy = NULL;
    APPEND_ALL(copy, rects);
    return copy;
}

// Frees it.
static bool is_empty(Region region) {
    bool has_area = pixman_region32_not_empty(&region);
    pixman_region32_fini(&region);
    return !has_area;
}

bool cover_holds(const Rect *cover, Rect rect) {
    return is_empty(region_outside(rect, region_of(cover, rect)));
}

bool cover_overlaps(const Rect *cover, Rect rect) {
    for (int32_t i = 0; i < LENGTH(cover); i++)
        if (rects_overlap(cover[i], rect))
            return true;
    return false;
}

bool cover_touches(const Rect *cover, Rect rect) {
    return cover_overlaps(cover, rect_grown(rect, 1));
}

bool cover_closer(const Rect *cover, Rect rect, int32_t distance) {
    Rect reach = rect_grown(rect, distance);
    for (int32_t i = 0; i < LENGTH(cover); i++)
        if (rects_overlap(cover[i], reach) && rects_closer(cover[i], rect, distance))
            return true;
    return false;
}

void cover_subtract(Rect rect, const Rect *cover, Rect **rest) {
    region_to_tiles(region_outside(rect, region_of(cover, rect)), rest);
}

double cover_area(const Rect *cover) {
    Rect *tiles = NULL;
    region_to_tiles(region_of(cover, WHOLE_PLANE), &tiles);
    double area = 0;
    for (int32_t i = 0; i < LENGTH(tiles); i++)
        area += rect_area(tiles[i]);
    arrfree(tiles);
    return area;
}

bool cover_holds_all(const Rect *cover, const Rect *rects) {
    for (int32_t i = 0; i < LENGTH(rects); i++)
        if (!cover_holds(cover, rects[i]))
            return false;
    return true;
}

bool covers_equal(const Rect *a, const Rect *b) {
    return cover_holds_all(a, b) && cover_holds_all(b, a);
}

int32_t *cover_pieces(const Rect *cover) {
    int32_t *pieces = NULL, count = LENGTH(cover);
    IndexedRect *rects = NEW(IndexedRect, (size_t)count);
    for (int32_t i = 0; i < count; i++) {
        arrput(pieces, i);
        rects[i] = (IndexedRect){cover[i], i};
    }
    join_touching_on_layer(rects, count, pieces);
    for (int32_t i = 0; i < count; i++)
        pieces[i] = set_of(pieces, i);
    free(rects);
    return pieces;
}

Rect *cover_opened(const Rect *cover, int32_t side, Rect window) {
    // The squares are found by their lower left corners, in sets that leave out x1 and y1.
    Rect corners = {window.x0, window.y0, window.x1 - side + 1, window.y1 - side + 1};
    if (corners.x0 >= corners.x1 || corners.y0 >= corners.y1)
        return NULL;
    Rect *outside = NULL, *opened = NULL;
    cover_subtract(window, cover, &outside);
    foreach (rect, outside)
        *rect = (Rect){rect->x0 - side + 1, rect->y0 - side + 1, rect->x1, rect->y1};
    cover_subtract(corners, outside, &opened);
    foreach (rect, opened)
        *rect = (Rect){rect->x0, rect->y0, rect->x1 + side - 1, rect->y1 + side - 1};
    arrfree(outside);
    return opened;
}
