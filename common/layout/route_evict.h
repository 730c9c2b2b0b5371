// Within the router: rips up neighbours to make room for a net, and reroutes them in turn.
#ifndef FABVEIL_LAYOUT_ROUTE_EVICT_H
#define FABVEIL_LAYOUT_ROUTE_EVICT_H

#include "layout/route_journal.h"

// For a request that journal_reroute() has found no room for. The result has no cost.
RerouteResult route_evicting(Router *router, const Reroute *request);

#endif
