// Sets of rectangles, which may overlap, taken as the area that they cover together. The sets are
// stb_ds arrays. Each call looks at the whole set, so keep them to about a cell's size.
#ifndef FABVEIL_GEOM_COVER_H
#define FABVEIL_GEOM_COVER_H

#include "geom/rect.h"

static inline bool rect_holds(Rect outer, Rect inner) {
    return outer.x0 <= inner.x0 && outer.y0 <= inner.y0 && outer.x1 >= inner.x1 &&
           outer.y1 >= inner.y1;
}

static inline bool rects_equal(Rect a, Rect b) {
    return rect_holds(a, b) && rect_holds(b, a);
}

static inline Rect rect_stretched(Rect rect, int32_t dx, int32_t dy) {
    return (Rect){rect.x0 - dx, rect.y0 - dy, rect.x1 + dx, rect.y1 + dy};
}

static inline double rect_area(Rect rect) {
    return (double)(rect.x1 - rect.x0) * (rect.y1 - rect.y0);
}

// Whether the straight line between their nearest points is shorter than `distance`.
static inline bool rects_closer(Rect a, Rect b, int32_t distance) {
    int64_t dx = MAX(0, MAX(a.x0 - b.x1, b.x0 - a.x1)), dy = MAX(0, MAX(a.y0 - b.y1, b.y0 - a.y1));
    return dx * dx + dy * dy < (int64_t)distance * distance;
}

// The index of the first equal rectangle, or -1.
int32_t rects_find(const Rect *rects, Rect rect);
Rect *rects_copy(const Rect *rects);

bool cover_holds(const Rect *cover, Rect rect);
bool cover_holds_all(const Rect *cover, const Rect *rects);
bool cover_overlaps(const Rect *cover, Rect rect);
bool cover_touches(const Rect *cover, Rect rect);
bool cover_closer(const Rect *cover, Rect rect, int32_t distance);

// Appends to `*rest` the parts of `rect` outside the cover. They do not overlap.
void cover_subtract(Rect rect, const Rect *cover, Rect **rest);

// A new array that covers every square of this side that lies within both the cover and `window`.
Rect *cover_opened(const Rect *cover, int32_t side, Rect window);

double cover_area(const Rect *cover);
bool covers_equal(const Rect *a, const Rect *b);

// A new array that gives each rectangle the index of the first one in its piece. Rectangles that
// touch, if only at a corner, are one piece.
int32_t *cover_pieces(const Rect *cover);

#endif
