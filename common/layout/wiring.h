// The wiring of single nets: copies, costs and shapes.
#ifndef FABVEIL_LAYOUT_WIRING_H
#define FABVEIL_LAYOUT_WIRING_H

#include "layout/shape.h"

typedef struct {
    int64_t vias;
    int64_t wire; // along its centre line, in the Def's units
} WiringCost;

// A new stb_ds array with a copy of each net's wiring.
DefWiring *wirings_of_design(const Def *def);

DefWiring wiring_copy(const DefWiring *wiring);
void wiring_free(DefWiring *wiring);
WiringCost wiring_cost(const DefWiring *wiring);
void wiring_cost_add(WiringCost *total, const DefWiring *wiring, int sign);

// Appends the shapes to the stb_ds array `*shapes`. Owners count in the lists of `wiring`.
void wiring_add_shapes(const Def *def, const Lef *lef, const DefWiring *wiring,
                       LayoutShape **shapes);

// Appends all that `more` has.
void wiring_append(DefWiring *wiring, const DefWiring *more);

// Makes one wire of those that continue each other.
void wiring_merge_wires(DefWiring *wiring);

// The step of the places that are on the manufacturing grid and that the DEF can state.
int32_t wiring_grid(const Def *def, const Lef *lef);

// The greatest multiple of `grid` that is no more than `at`.
static inline int32_t floor_to_grid(int32_t at, int32_t grid) {
    return at - (at % grid + grid) % grid;
}

static inline Point point_nearest(Rect rect, Point to) {
    return (Point){MIN(MAX(to.x, rect.x0), rect.x1), MIN(MAX(to.y, rect.y0), rect.y1)};
}

#endif
