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

enum { FOREIGN_READINGS = 4 };

// The ways to bring a structure to the coordinates of its macro's shapes. LEF's reference gives
// FOREIGN's offset as the place of the macro's corner in the structure, which is the first reading.
// Writers differ on its sign, and on whether it includes ORIGIN, so only the metal can decide.
// `origin` is the macro's, in the units of the offset.
void lef_foreign_readings(LefForeign foreign, Point origin, Placement readings[FOREIGN_READINGS]);

#endif
