// What the router is asked for, and what it answers.
#ifndef FABVEIL_LAYOUT_REROUTE_H
#define FABVEIL_LAYOUT_REROUTE_H

#include "layout/route_tree.h"

typedef struct Router Router; // see router.h; for one thread at a time

typedef enum { DRIVER_END, SINK_END, ROUTE_ENDS } RouteEnd;

// A place for a virtual pin: the via from the split level up.
typedef struct {
    RouteEnd end;
    Point at;
    bool has_other; // the end that is placed second, which is mostly the driver's, knows the first
    Point other;
} PinSite;

// A virtual pin is wanted as near to `at` as is worth it, and no farther than `radius`, along x
// plus y. With a radius of 0 nothing is wanted, and the end may use wiring that is in the BEOL
// already, which saves the via.
typedef struct {
    Point at;
    int32_t radius;
} PinWish;

// Rips up some links of a net and joins its pieces again, anywhere along them. Stubs that then lead
// nowhere are trimmed; all other wiring stays. Wires may jog the wrong way where the LEF lets them.
//
//     to cut a net at one place      rip up a branch or a part of one, lifted
//     to lift a whole net            route_tree_all(), lifted
//     to reroute the BEOL alone      route_tree_above(), lifted, with no wish
//     to move a virtual pin          rip up its via, lifted, with a wish for that end
//     to join pins that have moved   rip up nothing
typedef struct {
    const RouteTree *tree; // of the net as it is now
    int32_t *rips;         // an stb_ds array of the nodes whose links go
    bool is_lifted;        // the pieces meet only above the split
    PinWish wishes[ROUTE_ENDS];
    // If not NULL, one for each terminal of the tree, whose numbers no reroute changes. It holds in
    // place of the end's while the terminal is a piece by itself, as after route_tree_all().
    const PinWish *terminal_wishes;
    float jog_cost; // of wrong-way wire above the split, from 1; or 0 for the router's own
    // If not NULL, what a site costs, as a length of wire in the Def's units: from 0 to INFINITY,
    // which forbids it. A via costs as much as ROUTE_VIA_PITCHES pitches of the second level.
    double (*pin_cost)(void *context, const PinSite *site);
    void *context;
    bool gives_up_soon; // for a trial that is not worth a long search or many evictions
    // Where there is no other way; never one whose reroute was asked for. A lifted net that is
    // needed so much also gets jumpers, if it would break an antenna rule without.
    bool may_rip_neighbours;
} Reroute;

enum { ROUTE_VIA_PITCHES = 12 };

typedef enum {
    ROUTE_DONE,
    ROUTE_LOCKED,
    ROUTE_NOT_CUT, // what was to be ripped up leaves the FEOL in one piece
    ROUTE_NO_ROOM,
    ROUTE_ANTENNA,
} RouteStatus;

typedef struct {
    RouteStatus status;     // unless it is ROUTE_DONE, nothing has changed
    WiringCost added;       // by this trial, with its neighbours; may be negative
    Point pins[ROUTE_ENDS]; // where the ends of the last lifted connection enter the BEOL
} RerouteResult;

#endif
