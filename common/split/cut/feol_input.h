// Layouts whose BEOL was removed before we saw them.
#ifndef FABVEIL_SPLIT_CUT_FEOL_INPUT_H
#define FABVEIL_SPLIT_CUT_FEOL_INPUT_H

#include "split/design/design.h"

typedef enum {
    LAYOUT_COMPLETE,
    LAYOUT_FEOL,         // the vias that lead up are there, and lead nowhere
    LAYOUT_FEOL_NAMED,   // likewise, but its nets are listed whole
    LAYOUT_FEOL_NO_VIAS, // only loose wire ends show where they were
} LayoutState;

// `design` and `key` are what design_cut() made of `whole`.
LayoutState layout_state(const Design *whole, const Design *design, const AnswerKey *key);

// Adds a virtual pin at each loose wire end and each bare via on the split layer. A fragment that
// cannot be complete and has neither gets one at its first pin.
void design_infer_virtual_pins(Design *design);

#endif
