// A net's load and Elmore delay, from the LEF's resistances and capacitances and the Liberty's
// pins.
#ifndef FABVEIL_LAYOUT_NET_DELAY_H
#define FABVEIL_LAYOUT_NET_DELAY_H

#include "eda/liberty/liberty.h"
#include "layout/route_tree.h"

// The ps from the inputs of the net's driver to its last sink: the driver's slowest arc under the
// net's load, and the wire's Elmore delay. A figure that the files lack counts as 0, a port as an
// ideal driver or sink, and capacitance between wires as none.
double net_delay(const LayoutDb *db, const Liberty *liberty, const DefWiring *wiring);

#endif
