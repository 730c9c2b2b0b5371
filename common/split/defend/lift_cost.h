// What a defence has cost, told to the user.
#ifndef FABVEIL_SPLIT_DEFEND_LIFT_COST_H
#define FABVEIL_SPLIT_DEFEND_LIFT_COST_H

#include "layout/path_timing.h"

typedef struct {
    const Def *def;
    int32_t rerouted; // nets
    WiringCost original, added;
    double critical_before, critical_after; // ps; NaN without a Liberty
} LiftCost;

// `before` is the timing of the layout as it was read.
LiftCost lift_cost_of(const Router *router, const PathTiming *before);

void lift_cost_note(const LiftCost *cost);

// One JSON object on a line, with lengths in µm and times in ps.
void lift_cost_write(const LiftCost *cost, FILE *file);

#endif
