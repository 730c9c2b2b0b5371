// The eight ways to turn and mirror a shape, and where a placed cell's shapes land.
#ifndef FABVEIL_GEOM_ORIENTATION_H
#define FABVEIL_GEOM_ORIENTATION_H

#include "geom/rect.h"

// Named as in DEF. The low two bits count anticlockwise quarter turns, which come after the
// mirroring in the x axis that the third bit asks for, as in GDSII.
typedef enum {
    ORIENT_N,
    ORIENT_W,
    ORIENT_S,
    ORIENT_E,
    ORIENT_FS,
    ORIENT_FW,
    ORIENT_FN,
    ORIENT_FE,
    ORIENTATIONS
} Orientation;

// Turn about the origin, then move by `offset`.
typedef struct {
    Orientation orientation;
    Point offset;
} Placement;

const char *orientation_name(Orientation orientation);

static inline Point point_oriented(Point point, Orientation orientation) {
    if (orientation & ORIENT_FS)
        point.y = -point.y;
    if (orientation & ORIENT_W)
        point = (Point){-point.y, point.x};
    return orientation & ORIENT_S ? (Point){-point.x, -point.y} : point;
}

static inline Rect rect_oriented(Rect rect, Orientation orientation) {
    return rect_between(point_oriented((Point){rect.x0, rect.y0}, orientation),
                        point_oriented((Point){rect.x1, rect.y1}, orientation));
}

static inline Rect rect_placed(Rect rect, Placement placement) {
    return rect_moved(rect_oriented(rect, placement.orientation), placement.offset);
}

// One placement that does `first` and then `second`.
Placement placements_joined(Placement first, Placement second);

// DEF's way to place a cell: turn `outline`, then bring its lower left corner to `corner`.
Placement placement_at_corner(Rect outline, Orientation orientation, Point corner);

#endif
