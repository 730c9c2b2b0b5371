// Hides as much of a netlist as a budget allows.
#ifndef FABVEIL_SPLIT_DEFEND_HIDING_H
#define FABVEIL_SPLIT_DEFEND_HIDING_H

#include "split/defend/budget.h"
#include "split/defend/disguise.h"

// Disguises those branches that lose the attacker the most sinks for their cost, whether they were
// cut or not. `leaks` is from leaks_measure(), and is lowered by what each change should hide. Nets
// that the router has changed already stay as they are.
void hide_netlist(const Disguiser *disguiser, Budget *budget, float *leaks);

#endif
