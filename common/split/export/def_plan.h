// What must be known of a design before the first line of its DEF can be written.
#ifndef FABVEIL_SPLIT_EXPORT_DEF_PLAN_H
#define FABVEIL_SPLIT_EXPORT_DEF_PLAN_H

#include "split/design/design.h"

typedef struct {
    int32_t layer, width;
} WidthRule;

// Lists are sorted stb_ds arrays without repeats.
typedef struct {
    int32_t scale;    // the design's units in one of the file's, which are no finer than the LEF's
    Rect *pads;       // of the vias that lead up, round their points
    WidthRule *rules; // for wires that are not as wide as their layer's
} DefPlan;

DefPlan def_plan(const Design *design);
void def_plan_free(DefPlan *plan);

// Which of the plan's pads a virtual pin's via has.
int32_t def_plan_pad(const DefPlan *plan, const VirtualPin *pin);

// Which of the plan's rules a wire follows that is not as wide as its layer's.
int32_t def_plan_rule(const DefPlan *plan, const Wire *wire);

#endif
