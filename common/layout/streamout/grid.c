#include "layout/streamout/grid.h"

#include <math.h>

enum { FINEST_UNITS = 1000000 };

GdsScale gds_scale(const Gds *gds, int32_t units) {
    double exact = 1e-6 / gds->metres_per_unit;
    if (!(exact > 0.5 && exact <= FINEST_UNITS + 0.5) || fabs(exact / round(exact) - 1) > 1e-6)
        fail("%s: a database unit of %g m is no whole part of a micron; write the library anew",
             gds->name, gds->metres_per_unit);
    int64_t gds_units = llround(exact), divisor = gds_units;
    for (int64_t rest = units; rest;) {
        int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return (GdsScale){gds_units / divisor, units / divisor};
}

// A half goes up.
static inline int32_t scaled(GdsScale scale, int64_t length) {
    length *= scale.gds_units;
    if (scale.other_units > 1)
        length = (int64_t)floor((double)length / (double)scale.other_units + 0.5);
    if (llabs(length) > GDS_GRID_REACH)
        fail("a shape lies over %d database units from the origin; give the cells' GDSII a coarser "
             "unit",
             GDS_GRID_REACH);
    return (int32_t)length;
}

Point point_on_grid(GdsScale scale, Point point) {
    return (Point){scaled(scale, point.x), scaled(scale, point.y)};
}

Rect rect_on_grid(GdsScale scale, Rect rect) {
    return (Rect){-scaled(scale, -(int64_t)rect.x0), -scaled(scale, -(int64_t)rect.y0),
                  scaled(scale, rect.x1), scaled(scale, rect.y1)};
}

bool rect_is_on_grid(GdsScale scale, Rect rect) {
    return scale.other_units == 1 || rect_fits_grid(rect, (int32_t)scale.other_units);
}
