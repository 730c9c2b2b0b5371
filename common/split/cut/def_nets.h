// The way back from a design's pins to the DEF's nets, for the designer's side only.
#ifndef FABVEIL_SPLIT_CUT_DEF_NETS_H
#define FABVEIL_SPLIT_CUT_DEF_NETS_H

#include "eda/def/def.h"
#include "split/design/design.h"

// For each of the design's pins, its net in the DEF, or NOT_FOUND. The caller frees the result.
int32_t *def_nets_of_pins(const Def *def, const Lef *lef, const Design *design);

#endif
