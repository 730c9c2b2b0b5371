// Within the router: joins the pieces of one net, a connection at a time.
#ifndef FABVEIL_LAYOUT_ROUTE_JOIN_H
#define FABVEIL_LAYOUT_ROUTE_JOIN_H

#include "layout/route/connection.h"

// Adds to `wiring` until the net is in one piece, and leaves it in the database, stubs and all.
// If it fails, and another order might do, it adds to `urgent`.
bool route_join(Joiner *joiner, DefWiring *wiring);

#endif
