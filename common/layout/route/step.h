// What the search is asked for, and whether a path may take a step.
#ifndef FABVEIL_LAYOUT_ROUTE_STEP_H
#define FABVEIL_LAYOUT_ROUTE_STEP_H

#include "layout/drc.h"
#include "layout/route/grid.h"

typedef struct {
    GridPoint point; // where it ends
    Point at;
    int32_t from;     // among the steps taken; NOT_FOUND at a start
    int32_t via_kind; // NOT_FOUND for a wire, and until it is judged
    float cost;       // of the path up to here
    bool is_judged;
} RouteStep;

// Lists are stb_ds arrays. Costs are lengths of wire.
typedef struct {
    int32_t net;
    Rect window;
    Span levels;
    float jog_cost; // a factor; 0 for the usual one
    const Seat *starts, *goals;
    const Seat *landmarks; // as the grid takes them; read only before the first step
    // The path ends as soon as it reaches the highest of `levels`, and the goals only draw it.
    bool has_exits;
    // If set, what more it costs to end there, up to INFINITY.
    double (*exit_cost)(void *context, Point at);
    // If set, it is asked only of the exits that are reached. The search goes on if it says no.
    bool (*leads_on)(void *context, const RouteStep *exit);
    void *context;
    const LayoutShape *strangers; // of the net's own, but to be kept clear of
    const LayoutShape *bans; // a via's shape that is not to be, or a place that no wire touches
    const bool *is_movable;  // for each net, whether its wiring may be run over; or NULL
} RouteQuery;

// The lists are stb_ds arrays, empty at first.
typedef struct {
    Drc *drc;
    const RouteLevel *levels;
    const RouteQuery *query;
    RouteStep *steps;   // those taken
    LayoutShape *avoid; // the strangers near the window
    Rect *own;
    int32_t *in_the_way;
} StepJudge;

// Forgets the steps of the last query. `query` must last as long as its steps are judged.
void step_judge_start(StepJudge *judge, const RouteQuery *query);
void step_judge_free(StepJudge *judge);

enum { STEP_FORBIDDEN = -1 };

// Returns STEP_FORBIDDEN, or the number of movable shapes in the step's way. Chooses its via.
int32_t route_step_judge(StepJudge *judge, RouteStep *step);

// Of a step that is no via and no start.
DefWire route_step_wire(const StepJudge *judge, const RouteStep *step);

#endif
