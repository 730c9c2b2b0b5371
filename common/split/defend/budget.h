// What a defence may spend.
#ifndef FABVEIL_SPLIT_DEFEND_BUDGET_H
#define FABVEIL_SPLIT_DEFEND_BUDGET_H

#include "layout/path_timing.h"

typedef struct {
    Router *router;
    WiringCost most;          // that may be added in all
    const PathTiming *timing; // of the layout as it was read
    double delay_percent;     // that may be added to its critical path
    int32_t overruns;         // trials that were too dear since the last that was kept
} Budget;

// Whether the vias and the wire of the layout, as it is now, keep within the budget.
bool budget_holds(const Budget *budget);

// Whether the trial on a net, made since the router's `mark`, has succeeded within the budget and
// within the net's share of the delay. If not, it is taken back.
bool budget_admit(Budget *budget, int32_t net, int32_t mark);

// Whether so many trials in a row have overrun it that more are not worth their time.
bool budget_is_spent(const Budget *budget);

#endif
