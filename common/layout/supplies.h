// Tells power and ground from signals where the DEF does not: qflow, for one, declares no USE.
#ifndef FABVEIL_LAYOUT_SUPPLIES_H
#define FABVEIL_LAYOUT_SUPPLIES_H

#include "eda/def/def.h"

// For each of the DEF's nets, whether it is power, ground or neither. Release it with free().
PinUse *supplies_find(const Def *def, const Lef *lef);

#endif
