// Some libraries mark each pin with shapes on another datatype of the metal's GDSII layer. Those
// must follow a pin that moves.
#ifndef FABVEIL_CAPTIVE_DRAW_PIN_MARKS_H
#define FABVEIL_CAPTIVE_DRAW_PIN_MARKS_H

#include "captive/library/edit.h"

// Whether the layer is another datatype of the metal's, and no via.
bool marks_metal(const Library *library, int32_t layer);

// Whether it is such a layer, and one of the cell's shapes on it holds a label.
bool marks_pins(const Library *library, const Cell *cell, int32_t layer);

// A new stb_ds array of the shapes on a layer of pin marks after the redrawing with which `edits`
// begin: none on erased metal, and one on each new via site.
Rect *pin_marks_redrawn(const Cell *cell, const Edit *edits, int32_t layer);

#endif
