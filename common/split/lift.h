// What if some nets were routed wholly above the split?
#ifndef FABVEIL_SPLIT_LIFT_H
#define FABVEIL_SPLIT_LIFT_H

#include "split/design.h"
#include "split/net_list.h"

// `whole` is a Layout's design. Replaces the wiring of each listed net with a stack of vias on each
// of its pins, which plates above `split` join. No other net moves, and no rule is checked.
void lift_nets(Design *whole, int32_t split, const NetList *list, const Def *def, const Lef *lef);

#endif
