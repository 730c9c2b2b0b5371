// Supply pins that the Liberty marks as pg_pin, whatever their USE in the LEF.
#ifndef FABVEIL_SPLIT_CUT_LIBERTY_SUPPLIES_H
#define FABVEIL_SPLIT_CUT_LIBERTY_SUPPLIES_H

#include "eda/def/def.h"
#include "eda/liberty/liberty.h"

// Gives those pins their use, and makes supplies of the nets that list them. The DEF is mended
// afterwards so that it can be read while the Liberty is.
void liberty_mark_supplies(const Liberty *liberty, Lef *lef, Def *def);

#endif
