// Polygons as rectangles, which pixman cannot do: it makes regions only of boxes and pictures.
#ifndef FABVEIL_GEOM_POLYGON_H
#define FABVEIL_GEOM_POLYGON_H

#include "geom/rect.h"

// Appends to the stb_ds array `*rects` rectangles that do not overlap and that cover the polygon
// (by the non-zero winding rule; the first corner need not be repeated). The cover is exact where
// edges are horizontal or vertical. A slanted edge becomes a staircase just outside it, so what
// touches the polygon touches the cover. Stairs are `stair` high, or higher where the polygon is
// more than 256 stairs tall.
void polygon_to_rects(const Point *corners, int32_t count, int32_t stair, Rect **rects);

// Whether an edge is neither horizontal nor vertical.
bool polygon_is_slanted(const Point *corners, int32_t count);

#endif
