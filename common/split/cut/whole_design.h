// A layout before the split.
#ifndef FABVEIL_SPLIT_CUT_WHOLE_DESIGN_H
#define FABVEIL_SPLIT_CUT_WHOLE_DESIGN_H

#include "eda/def/def.h"
#include "eda/liberty/liberty.h"
#include "split/design/design.h"

typedef struct {
    // Each of its fragments is a whole net, in the file's order, and its split is the top layer.
    // Layers, masters, cells and via kinds are in their final order. It borrows the files' names.
    Design design;
    bool *lacks_pins; // for each net: some of its pins are on unplaced cells
    int32_t unplaced_cells;
} WholeDesign;

void whole_design_build(WholeDesign *whole, const Def *def, const Lef *lef, const Liberty *liberty);
void whole_design_free(WholeDesign *whole);

#endif
