// Within the router: joins two pieces of a net through the BEOL.
#ifndef FABVEIL_LAYOUT_ROUTE_LIFT_H
#define FABVEIL_LAYOUT_ROUTE_LIFT_H

#include "layout/route/connection.h"

// If it fails, it adds to the connection's hindsight, and the caller takes back what was drawn.
bool route_lift(RouteConnection *connection);

#endif
