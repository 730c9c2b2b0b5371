// The cheapest legal path through a window, by A* search. A step is judged only when its turn
// comes.
#ifndef FABVEIL_LAYOUT_ROUTE_SEARCH_H
#define FABVEIL_LAYOUT_ROUTE_SEARCH_H

#include "layout/route/step.h"

typedef struct {
    int64_t taken; // by all searches so far
    int64_t left;  // which each search uses up, and without which it gives up
} StepCount;

// The scratch memory is zeroed at first.
typedef struct {
    StepJudge judge;
    float via_cost;
    StepCount *count;
    float haste, rates[AXES]; // by which the rest of the way is rated
    RouteGrid grid;
    RouteStep *offers;
    uint64_t *queue;   // a heap of the offers, each with its rank in the upper half
    uint8_t *is_taken; // a bit for each point of the grid
    Seat *goals;       // those in the window
} RouteSearch;

// Appends the path, from its start, to `path`, and gives its last point and level in `end`. Returns
// false if there is none, or if it is too hard to find.
bool route_search(RouteSearch *search, const RouteQuery *query, DefWiring *path, Seat *end);

// Whether the starts are shut in: fewer than `most` points can be reached, and no goal. Those
// points are then the judge's `steps`.
bool route_search_is_shut_in(RouteSearch *search, const RouteQuery *query, int32_t most);
void route_search_free(RouteSearch *search);

#endif
