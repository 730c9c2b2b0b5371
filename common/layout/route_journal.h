// Within the router: its state, and the record by which changes are taken back.
#ifndef FABVEIL_LAYOUT_ROUTE_JOURNAL_H
#define FABVEIL_LAYOUT_ROUTE_JOURNAL_H

#include "layout/route/trial.h"

typedef struct {
    DefWiring wiring; // that a change replaced
    bool holds;       // the change was asked for, so no neighbour may undo its work
} JournalEntry;

struct Router {
    LayoutDb db;
    Drc drc;
    RouteLevel *levels;
    RouteSearch search, scout;
    StepCount steps;
    int32_t split;
    DefWiring *wirings; // this and the next four have an item for each net
    const char **locks;
    int32_t *changes;
    int32_t *holds;   // the reasons why a net may not give way to another
    bool *is_movable; // it has none
    JournalEntry *journal;
    WiringCost original, added;
};

// Adds to the net's holds, or with a negative `more` takes from them.
void journal_hold(Router *router, int32_t net, int32_t more);

// The stb_ds array `*bans` holds what trials at the request have learnt to avoid, and may grow.
Joiner journal_joiner(Router *router, const Reroute *request, LayoutShape **bans);

// Reroutes one net round all others. The result has no cost.
RerouteResult journal_reroute(Router *router, const Reroute *request, LayoutShape **bans,
                              bool holds);
void journal_undo(Router *router, int32_t mark);

// Whether the changes since the mark, taken together, break no rule that was kept before them.
bool journal_is_clean(Router *router, int32_t mark);

#endif
