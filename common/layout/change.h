// How two wirings of a net differ, and which rules the newer one breaks that the older did not.
#ifndef FABVEIL_LAYOUT_CHANGE_H
#define FABVEIL_LAYOUT_CHANGE_H

#include "layout/drc.h"

// The lists are stb_ds arrays.
typedef struct {
    LayoutShape *added; // the newer wiring's shapes that the older lacks
    LefShape *windows;  // they cover all metal that came or went
} WiringChange;

// Each wiring has the kinds of via of its own database's Def.
WiringChange change_between(const LayoutDb *old_db, const DefWiring *older, const LayoutDb *new_db,
                            const DefWiring *newer);
void change_free(WiringChange *change);

// A new stb_ds array of the violations that the change can bear on, as the checker's layout is now.
Violation *change_violations(Drc *drc, const WiringChange *change);

// Removes those that the stb_ds array `known` has too.
void violations_forgive(Violation *violations, const Violation *known);

#endif
