// The LEF's antenna rules: how much metal may charge a gate while each layer is etched.
#ifndef FABVEIL_LAYOUT_ANTENNA_H
#define FABVEIL_LAYOUT_ANTENNA_H

#include "layout/database.h"

// The greatest of the net's ratios, each as a share of its limit: above 1, a rule is broken.
// `wiring` need not be in the database, which gives the pins.
double antenna_load(const LayoutDb *db, const DefWiring *wiring);

// Whether some ratio of some gate is past its limit with `newer`, and greater than with `older`.
bool antenna_is_worse(const LayoutDb *db, const DefWiring *older, const DefWiring *newer);

#endif
