// Within the router: two pieces of a net that are to be joined, and the window to search in.
#ifndef FABVEIL_LAYOUT_ROUTE_CONNECTION_H
#define FABVEIL_LAYOUT_ROUTE_CONNECTION_H

#include "layout/route_join.h"

enum { NARROW_MARGIN = 10, WIDE_MARGIN = 40 }; // of a window, in pitches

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
} Connection;

static inline RouteEnd other_end(RouteEnd end) {
    return end == SINK_END ? DRIVER_END : SINK_END;
}

// From the piece of the forest that hangs from `root` to the driver's. The forest is of `wiring`.
Connection connection_new(Joiner *joiner, Hindsight *hindsight, const RouteTree *forest,
                          DefWiring *wiring, int32_t root);
void connection_free(Connection *connection);

// From one end to the other, on the levels from `bottom` up.
RouteQuery connection_query(const Connection *connection, RouteEnd end, int32_t bottom);

// As route_search(), and adds the path to the net's wiring and to the database.
bool connection_draw(Connection *connection, const RouteQuery *query, DefWiring *path, Seat *end);

// Draws the way between the two ends. `strangers` is as in a query.
bool connection_join(Connection *connection, int32_t bottom, const LayoutShape *strangers);

#endif
