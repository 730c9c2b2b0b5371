// Within the router: rips up neighbours to make room for a net, and reroutes them in turn.
#ifndef FABVEIL_LAYOUT_ROUTE_EVICT_H
#define FABVEIL_LAYOUT_ROUTE_EVICT_H

#include "layout/route_journal.h"

// Reroutes a net round all others or, if there is no room and the request allows it, by pushing
// them aside. The result has no cost.
RerouteResult route_evicting(Router *router, const Reroute *request);

#endif
