// Within the router: joins the pieces of one net, a connection at a time.
#ifndef FABVEIL_LAYOUT_ROUTE_JOIN_H
#define FABVEIL_LAYOUT_ROUTE_JOIN_H

#include "layout/reroute.h"
#include "layout/route_search.h"

// What lasts from one attempt at a reroute to the next.
typedef struct {
    LayoutDb *db;
    Drc *drc;
    const RouteLevel *levels;
    RouteSearch *search, *scout; // the scout looks ahead while the search waits
    int32_t split;
    const Reroute *request;
    LayoutShape **bans;     // as the search takes them
    const bool *is_movable; // likewise
    int32_t *urgent;    // an stb_ds array of terminals that found no room; the last is joined first
    bool needs_jumpers; // against antennas: a lifted connection meets its ends on the top level
                        // alone
    Point pins[ROUTE_ENDS];
} Joiner;

// Adds to `wiring` until the net is in one piece, and leaves it in the database, stubs and all.
// If it fails, and another order might do, it adds to `urgent`.
bool route_join(Joiner *joiner, DefWiring *wiring);

#endif
