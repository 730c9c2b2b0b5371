// What if some nets were routed wholly above the split?
#ifndef FABVEIL_SPLIT_CUT_LIFT_H
#define FABVEIL_SPLIT_CUT_LIFT_H

#include "split/cut/net_list.h"
#include "split/design/design.h"

// `whole` is a WholeDesign's design. Replaces the wiring of each listed net with a stack of vias on
// each of its pins, which plates above `split` join. No other net moves, and no rule is checked.
void lift_nets(Design *whole, int32_t split, const NetList *list, const Def *def, const Lef *lef);

#endif
