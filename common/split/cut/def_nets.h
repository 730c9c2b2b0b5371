// The way back from a design's nets to the DEF's, for the designer's side only.
#ifndef FABVEIL_SPLIT_CUT_DEF_NETS_H
#define FABVEIL_SPLIT_CUT_DEF_NETS_H

#include "eda/def/def.h"
#include "split/design/design.h"

// One number for a pin of a component's macro, or for a port if the component is NOT_FOUND. Cells'
// pins count as in the Def's `pin_nets`, and the ports follow.
int32_t def_terminal(const Def *def, int32_t component, int32_t pin);

// For each of the design's pins, its terminal or its net in the DEF, or NOT_FOUND. The caller frees
// the result.
int32_t *def_terminals_of_pins(const Def *def, const Lef *lef, const Design *design);
int32_t *def_nets_of_pins(const Def *def, const Lef *lef, const Design *design);

// Gives the key the names of all of the DEF's nets, in place of any that it has.
void answer_key_name_nets(AnswerKey *key, const Design *design, const Def *def, const Lef *lef);

#endif
