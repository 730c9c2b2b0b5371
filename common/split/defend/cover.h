// Cover for lifted nets. Their drivers would be the only bare ones near their sinks, so the nets
// round them are lifted too, in just the same way.
#ifndef FABVEIL_SPLIT_DEFEND_COVER_H
#define FABVEIL_SPLIT_DEFEND_COVER_H

#include "split/defend/budget.h"
#include "split/defend/disguise.h"

// `protected` is an stb_ds array of nets that are lifted already. Returns false if the budget ended
// before they had the least cover that will do.
bool cover_nets(const Disguiser *disguiser, Budget *budget, const int32_t *protected);

#endif
