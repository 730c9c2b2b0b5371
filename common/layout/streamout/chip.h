// A routed design with the GDSII of its cells: all that goes onto the masks.
#ifndef FABVEIL_LAYOUT_STREAMOUT_CHIP_H
#define FABVEIL_LAYOUT_STREAMOUT_CHIP_H

#include "layout/shape.h"
#include "layout/streamout/drawn_macro.h"
#include "layout/streamout/grid.h"

typedef struct {
    const char *source; // the DEF's name, for messages
    const Def *def;
    const Lef *lef;
    const Gds *gds;
    const LayerMap *map;
    GdsScale scale;           // from the Def's units
    Names structure_names;    // of the Gds
    DrawnMacro *macros;       // for each of the Lef's; empty unless it is placed
    bool *has_regular_wiring; // for each net
} Chip;

// Fails if a cell is not placed or not drawn, or if the DEF holds what cannot be written exactly.
// The arguments must outlive the result.
Chip chip_new(const char *source, const Def *def, const Gds *gds, const LayerMap *map);
void chip_free(Chip *chip);

// Takes the component's DrawnMacro to its place.
Placement chip_placement(const Chip *chip, const DefComponent *component);

// The GDSII layers, as an stb_ds array, of a shape of wiring, of a port or of fill.
const GdsLayer *chip_targets(const Chip *chip, const LayoutShape *shape);

#define SHAPES_OF_TOP (SHAPES_OF_WIRING | SHAPE_PORT | SHAPE_FILL)

#endif
