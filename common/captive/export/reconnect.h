// Makes a routed design fit cells whose metal has been drawn again.
#ifndef FABVEIL_CAPTIVE_EXPORT_RECONNECT_H
#define FABVEIL_CAPTIVE_EXPORT_RECONNECT_H

#include <stdio.h>

#include "layout/wiring.h"

// One design as it reads with one library.
typedef struct {
    Def *def;
    const Lef *lef;
} BoundDesign;

typedef struct {
    int32_t nets, clocks; // that have other wiring now
    WiringCost original, added;
} ReconnectTally;

// Both designs were read from `input`, and their cells differ only on the named routing layer.
// Removes the wiring there that breaks a rule with the new cells, joins every net that was whole
// with the old ones, and writes the DEF. Fails, with nothing written, if a net cannot be joined or
// a new fault is left.
ReconnectTally reconnect(FILE *file, const Input *input, BoundDesign before, BoundDesign after,
                         const char *layer);

#endif
