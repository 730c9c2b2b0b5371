// Tells the clock tree from other signals, where the DEF does not.
#ifndef FABVEIL_LAYOUT_CLOCK_NETS_H
#define FABVEIL_LAYOUT_CLOCK_NETS_H

#include "eda/def/def.h"
#include "eda/liberty/liberty.h"

// A guess, for a pin that no Liberty file describes.
bool pin_name_is_clock(const char *name);

// By the LEF or the Liberty, which may be empty; for a cell that the Liberty lacks, by name too.
bool pin_is_clock(const Liberty *liberty, const LefMacro *macro, const LefPin *pin);

// For each net, whether it is declared a clock, or leads to a clock pin through nothing but buffers
// and inverters. Release it with free().
bool *clock_nets_find(const Def *def, const Lef *lef, const Liberty *liberty);

#endif
