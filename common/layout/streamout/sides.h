// Which GDSII layers go to the FEOL, and which to the BEOL.
#ifndef FABVEIL_LAYOUT_STREAMOUT_SIDES_H
#define FABVEIL_LAYOUT_STREAMOUT_SIDES_H

#include "layout/streamout/layer_map.h"

// The lists are stb_ds arrays.
typedef struct {
    GdsLayer *feol, *beol; // those that the map or the user names
    bool *is_beol_number;  // for any other datatype of each layer number
} Sides;

// The FEOL ends with the routing level `split`, so the cut above that is the BEOL's, as are the
// stb_ds array `more_beol`. Another layer is the BEOL's if the map uses its number only there,
// as pin marks go with their metal, and else the FEOL's. Fails if the map leaves out a routing or
// cut layer above the split, whose shapes in macros could not be told, or if it gives one GDSII
// layer to both sides.
Sides sides_new(const LayerMap *map, int32_t split, const GdsLayer *more_beol);
void sides_free(Sides *sides);

bool is_in_beol(const Sides *sides, GdsLayer layer);

#endif
