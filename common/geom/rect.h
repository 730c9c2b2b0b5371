// Points and rectangles on an integer grid.
#ifndef FABVEIL_GEOM_RECT_H
#define FABVEIL_GEOM_RECT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/param.h> // MIN, MAX

typedef struct {
    int32_t x, y;
} Point;

// x0 <= x1 and y0 <= y1.
typedef struct {
    int32_t x0, y0, x1, y1;
} Rect;

#define WHOLE_PLANE ((Rect){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX})

static inline bool points_equal(Point a, Point b) {
    return a.x == b.x && a.y == b.y;
}

// Along x plus along y.
static inline int64_t points_distance(Point a, Point b) {
    return llabs((int64_t)a.x - b.x) + llabs((int64_t)a.y - b.y);
}

// The coarsest grid that both lengths lie on.
static inline int32_t common_divisor(int32_t a, int32_t b) {
    return b ? common_divisor(b, a % b) : abs(a);
}

// It has no area.
static inline Rect rect_at(Point point) {
    return (Rect){point.x, point.y, point.x, point.y};
}

static inline Rect rect_between(Point a, Point b) {
    return (Rect){MIN(a.x, b.x), MIN(a.y, b.y), MAX(a.x, b.x), MAX(a.y, b.y)};
}

static inline Point rect_centre(Rect rect) {
    return (Point){(int32_t)(rect.x0 + ((int64_t)rect.x1 - rect.x0) / 2),
                   (int32_t)(rect.y0 + ((int64_t)rect.y1 - rect.y0) / 2)};
}

static inline Rect rect_moved(Rect rect, Point by) {
    return (Rect){rect.x0 + by.x, rect.y0 + by.y, rect.x1 + by.x, rect.y1 + by.y};
}

static inline Rect rect_grown(Rect rect, int32_t by) {
    return (Rect){rect.x0 - by, rect.y0 - by, rect.x1 + by, rect.y1 + by};
}

// With x and y swapped.
static inline Rect rect_transposed(Rect rect) {
    return (Rect){rect.y0, rect.x0, rect.y1, rect.x1};
}

static inline bool rect_fits_grid(Rect rect, int32_t grid) {
    return !(rect.x0 % grid || rect.y0 % grid || rect.x1 % grid || rect.y1 % grid);
}

// The smallest rectangle that holds both.
static inline Rect rect_hull(Rect a, Rect b) {
    return (Rect){MIN(a.x0, b.x0), MIN(a.y0, b.y0), MAX(a.x1, b.x1), MAX(a.y1, b.y1)};
}

// The part of `rect` within `bounds`; inverted unless the two touch.
static inline Rect rect_within(Rect rect, Rect bounds) {
    return (Rect){MAX(rect.x0, bounds.x0), MAX(rect.y0, bounds.y0), MIN(rect.x1, bounds.x1),
                  MIN(rect.y1, bounds.y1)};
}

// Whether they share a point, if only on their edges.
static inline bool rects_touch(Rect a, Rect b) {
    return (a.x0 <= b.x1) & (b.x0 <= a.x1) & (a.y0 <= b.y1) & (b.y0 <= a.y1); // no branch to guess
}

// Whether they share some area.
static inline bool rects_overlap(Rect a, Rect b) {
    return a.x0 < b.x1 && b.x0 < a.x1 && a.y0 < b.y1 && b.y0 < a.y1;
}

#endif
