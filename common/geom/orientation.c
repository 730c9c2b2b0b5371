#include "geom/orientation.h"

const char *orientation_name(Orientation orientation) {
    static const char *const NAMES[ORIENTATIONS] = {"N", "W", "S", "E", "FS", "FW", "FN", "FE"};
    return NAMES[orientation];
}

Placement placement_at_corner(Rect outline, Orientation orientation, Point corner) {
    Rect turned = rect_oriented(outline, orientation);
    return (Placement){orientation, {corner.x - turned.x0, corner.y - turned.y0}};
}

Placement placements_joined(Placement first, Placement second) {
    // A mirror reverses the turns that come before it.
    unsigned turns = second.orientation & ORIENT_FS ? second.orientation - first.orientation
                                                    : second.orientation + first.orientation;
    Point moved = point_oriented(first.offset, second.orientation);
    return (Placement){((first.orientation ^ second.orientation) & ORIENT_FS) | turns % 4,
                       {moved.x + second.offset.x, moved.y + second.offset.y}};
}
