#include "geom/orientation.h"

const char *orientation_name(Orientation orientation) {
    static const char *const NAMES[ORIENTATIONS] = {"N", "W", "S", "E", "FS", "FW", "FN", "FE"};
    return NAMES[orientation];
}

Placement placement_at_corner(Rect outline, Orientation orientation, Point corner) {
    Rect turned = rect_oriented(outline, orientation);
    return (Placement){orientation, {corner.x - turned.x0, corner.y - turned.y0}};
}
