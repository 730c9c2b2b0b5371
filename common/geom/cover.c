#include "geom/cover.h"

#include "base/array.h"
#include "geom/touching.h"

int32_t rects_find(const Rect *rects, Rect rect) {
    for (int32_t i = 0; i < LENGTH(rects); i++)
        if (rects_equal(rects[i], rect))
            return i;
    return -1;
}

Rect *rects_copy(const Rect *rects) {
    Rect *copy = NULL;
    for (int32_t i = 0; i < LENGTH(rects); i++)
        arrput(copy, rects[i]);
    return copy;
}

// Returns whether any of `rect` lies outside rects[0..count). With `rest`, collects all of that.
static bool find_rest(Rect rect, const Rect *rects, int32_t count, Rect **rest) {
    if (rect.x0 >= rect.x1 || rect.y0 >= rect.y1)
        return false;
    while (count > 0 && !rects_overlap(rect, rects[count - 1]))
        count--;
    if (count == 0) {
        if (rest)
            arrput(*rest, rect);
        return true;
    }
    Rect hole = rects[count - 1];
    int32_t y0 = MAX(rect.y0, hole.y0), y1 = MIN(rect.y1, hole.y1);
    const Rect around[] = {{rect.x0, rect.y0, rect.x1, y0},
                           {rect.x0, y0, hole.x0, y1},
                           {hole.x1, y0, rect.x1, y1},
                           {rect.x0, y1, rect.x1, rect.y1}};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(around) && (rest || !found); i++)
        found |= find_rest(around[i], rects, count - 1, rest);
    return found;
}

bool cover_holds(const Rect *cover, Rect rect) {
    return !find_rest(rect, cover, LENGTH(cover), NULL);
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
    find_rest(rect, cover, LENGTH(cover), rest);
}

Rect *cover_tiles(const Rect *cover) {
    Rect *tiles = NULL;
    for (int32_t i = 0; i < LENGTH(cover); i++)
        find_rest(cover[i], cover, i, &tiles);
    return tiles;
}

double cover_area(const Rect *cover) {
    Rect *tiles = cover_tiles(cover);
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
    OwnedRect *rects = NEW(OwnedRect, (size_t)count);
    for (int32_t i = 0; i < count; i++) {
        arrput(pieces, i);
        rects[i] = (OwnedRect){.rect = cover[i], .owner = i};
    }
    join_touching(rects, count, pieces);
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
