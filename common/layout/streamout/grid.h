// Lengths of LEF and DEF on the grid of a GDSII library.
#ifndef FABVEIL_LAYOUT_STREAMOUT_GRID_H
#define FABVEIL_LAYOUT_STREAMOUT_GRID_H

#include "eda/gds/gds.h"

// No coordinate lies farther out, so that the sum of four fits int32_t.
enum { GDS_GRID_REACH = 500000000 };

// A fraction in its lowest terms.
typedef struct {
    int64_t gds_units, other_units;
} GdsScale;

// `units` are those of a micron. Fails unless the library has a whole number too.
GdsScale gds_scale(const Gds *gds, int32_t units);

// These round to the nearest unit, and a rectangle's halves outward. They fail beyond the reach.
Point point_on_grid(GdsScale scale, Point point);
Rect rect_on_grid(GdsScale scale, Rect rect);

bool rect_is_on_grid(GdsScale scale, Rect rect);

#endif
