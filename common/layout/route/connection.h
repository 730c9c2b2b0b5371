// Within the router: two pieces of a net that are to be joined, and the window to search in.
#ifndef FABVEIL_LAYOUT_ROUTE_CONNECTION_H
#define FABVEIL_LAYOUT_ROUTE_CONNECTION_H

#include "layout/reroute.h"
#include "layout/route/search.h"

enum { NARROW_MARGIN = 10, WIDE_MARGIN = 40 }; // of a window, in pitches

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

// What the failed tries at a connection have shown.
typedef struct {
    int32_t failures, margin;
    RouteEnd first;             // to rise
    bool needs_pin[ROUTE_ENDS]; // what the end has in the BEOL is shut in
    Point *pockets;             // an stb_ds array of sites from which there is no way on
    bool is_news;               // the last try has added to this
} Hindsight;

// The lists are stb_ds arrays.
typedef struct {
    Joiner *joiner;
    Hindsight *hindsight;
    const RouteTree *forest;
    DefWiring *wiring;
    int32_t roots[ROUTE_ENDS];
    Seat *seats[ROUTE_ENDS]; // where each end may be joined
    PinWish wishes[ROUTE_ENDS];
    Seat *landmarks;
    Rect window;
    int32_t top;
    RouteEnd rising;
    DefWiring stubs[ROUTE_ENDS]; // from each piece to its virtual pin
} RouteConnection;

static inline RouteEnd other_end(RouteEnd end) {
    return end == SINK_END ? DRIVER_END : SINK_END;
}

// From the piece of the forest that hangs from `root` to the driver's. The forest is of `wiring`.
RouteConnection connection_new(Joiner *joiner, Hindsight *hindsight, const RouteTree *forest,
                               DefWiring *wiring, int32_t root);
void connection_free(RouteConnection *connection);

// From one end to the other, on the levels from `bottom` up.
RouteQuery connection_query(const RouteConnection *connection, RouteEnd end, int32_t bottom);

// As route_search(), and adds the path to the net's wiring and to the database.
bool connection_draw(RouteConnection *connection, const RouteQuery *query, DefWiring *path,
                     Seat *end);

// Draws the way between the two ends. `strangers` is as in a query.
bool connection_join(RouteConnection *connection, int32_t bottom, const LayoutShape *strangers);

#endif
