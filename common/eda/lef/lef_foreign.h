// LEF's FOREIGN: the GDSII structures that draw a macro.
#ifndef FABVEIL_EDA_LEF_LEF_FOREIGN_H
#define FABVEIL_EDA_LEF_LEF_FOREIGN_H

#include "eda/lef/lef.h"

typedef struct {
    const char *name;
    Point offset; // in the macro's units
    Orientation orientation;
} LefForeign;

// A new stb_ds array, read from the macro's text. The names go into `arena`.
LefForeign *lef_foreigns(const Lef *lef, const LefMacro *macro, Arena *arena);

#endif
