// The first steps in building a WholeDesign: its layers, via kinds, masters and cells.
#ifndef FABVEIL_SPLIT_CUT_WHOLE_LIBRARY_H
#define FABVEIL_SPLIT_CUT_WHOLE_LIBRARY_H

#include "eda/def/def.h"
#include "eda/liberty/liberty.h"
#include "split/design/design.h"

typedef struct {
    const Def *def;
    const Lef *lef;
    const Liberty *liberty;
    Design *design;
    int32_t *components;    // for each cell, the DEF's
    int32_t *terminal_pins; // for each terminal, its macro's pin
    int32_t *via_kinds;     // for each of the DEF's; NONE if it joins no two layers
} WholeBuilder;

// Adds a shape to the design's patches if it is on a routing layer or a cut layer above one.
void whole_add_shape(const WholeBuilder *builder, LefShape shape, bool with_cuts);

// Adds a shape of any layer to the design's patches, on the routing layers that contact it.
void whole_add_landing(const WholeBuilder *builder, LefShape shape);

// The steps, in order.
void whole_add_layers(const WholeBuilder *builder);
void whole_add_via_kinds(WholeBuilder *builder);
void whole_add_cells(WholeBuilder *builder);

#endif
