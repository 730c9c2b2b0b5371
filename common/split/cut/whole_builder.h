// What the steps that build a Layout share.
#ifndef FABVEIL_SPLIT_CUT_WHOLE_BUILDER_H
#define FABVEIL_SPLIT_CUT_WHOLE_BUILDER_H

#include "split/cut/whole_design.h"

typedef struct {
    const Def *def;
    const Lef *lef;
    const Liberty *liberty;
    Design *design;
    int32_t *components;    // for each cell, the DEF's
    int32_t *terminal_pins; // for each terminal, its macro's pin
    int32_t *via_kinds;     // for each of the DEF's; NONE if it joins no two layers
} LayoutBuilder;

// Adds a shape to the design's patches if it is on a routing layer or a cut layer above one.
void layout_add_shape(const LayoutBuilder *builder, LefShape shape, bool with_cuts);

// Adds a shape of any layer to the design's patches, on the routing layers that contact it.
void layout_add_landing(const LayoutBuilder *builder, LefShape shape);

// The steps, in order.
void layout_add_layers(const LayoutBuilder *builder);
void layout_add_via_kinds(LayoutBuilder *builder);
void layout_add_cells(LayoutBuilder *builder);

#endif
