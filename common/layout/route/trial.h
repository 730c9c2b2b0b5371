// Within the router: from a request to legal wiring. What the check finds is mended or banned, and
// the net is joined again.
#ifndef FABVEIL_LAYOUT_ROUTE_TRIAL_H
#define FABVEIL_LAYOUT_ROUTE_TRIAL_H

#include "layout/route/join.h"

// Gives the net's new wiring in `*found`, which the caller frees in any case. The database then has
// that wiring; unless the status is ROUTE_DONE, the caller must put back `present`, the old one.
// With `joiner->is_movable`, the wiring is not checked, and may lie on that of other nets.
RouteStatus route_trial(Joiner *joiner, const DefWiring *present, DefWiring *found);

#endif
