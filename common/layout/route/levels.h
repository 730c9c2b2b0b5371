// What the router may draw on each routing level: tracks, wires and vias.
#ifndef FABVEIL_LAYOUT_ROUTE_LEVELS_H
#define FABVEIL_LAYOUT_ROUTE_LEVELS_H

#include "layout/database.h"

// Lengths are in the Def's units, and lists are stb_ds arrays.
typedef struct {
    int32_t layer;
    bool horizontal;
    int32_t pitch, width;
    int32_t jog_width;  // of a wire that goes the wrong way; 0 if none may
    DefTracks *tracks;  // along the layer's direction
    int32_t *via_kinds; // to the level above, best first
    float wire_cost;    // for each unit of length; 0 where only pins and vias lie
} RouteLevel;

// An stb_ds array of the levels that the design's signals use, and of two above `split` at least.
// Fails if there are not so many, if a level has no via to the next, or if one of their layers has
// an unknown rule. It may add kinds of via to `def`, which is the database's.
RouteLevel *route_levels_new(Def *def, const LayoutDb *db, int32_t split);
void route_levels_free(RouteLevel *levels);

// A wire of the width that the net's rule gives it.
DefWire route_levels_wire(const RouteLevel *levels, const Def *def, int32_t net, int32_t level,
                          Point from, Point to);

#endif
