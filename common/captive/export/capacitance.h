// The capacitance that a cell's metal gives its pins, from the rules' constants.
//
// The metal's area couples to the nearest layer below it, and to one above. An edge couples to the
// metal that faces it, and its fringe spreads over the other layers up to there. What lies between
// two parts of one net does not count, and floating metal counts as ground.
#ifndef FABVEIL_CAPTIVE_EXPORT_CAPACITANCE_H
#define FABVEIL_CAPTIVE_EXPORT_CAPACITANCE_H

#include "captive/library/library.h"

// Whether the rules have the constants that pin_capacitances() needs.
bool capacitance_is_known(const Rules *rules);

// A new stb_ds array with the aF on the net of each of the cell's labels.
double *pin_capacitances(const Rules *rules, const Cell *cell);

#endif
