// Liberty's numbers, units and delay tables.
#ifndef FABVEIL_EDA_LIBERTY_LIBERTY_TIMING_H
#define FABVEIL_EDA_LIBERTY_LIBERTY_TIMING_H

#include "eda/liberty/liberty_syntax.h"

// What holds throughout one library group.
typedef struct {
    const LibertyTree *tree;
    const LibertyNode *library;
    double femtofarads, picoseconds; // in the library's units of capacitance and time
    const LibertyNode **templates;   // an stb_ds array
    Names template_names;
    Arena arena;
} LibertyScope;

// delay + resistance * load, in ps and fF.
typedef struct {
    double delay, resistance;
} LibertyArc;

LibertyScope liberty_scope_open(const LibertyTree *tree, const LibertyNode *library);
void liberty_scope_close(LibertyScope *scope);

// The group's attribute in fF, or `otherwise` if it has none.
double liberty_capacitance(const LibertyScope *scope, const LibertyNode *group, const char *name,
                           double otherwise);

// Of the arcs that end at a pin, that with the most delay at no load; NaN if there is none.
LibertyArc liberty_slowest_arc(const LibertyScope *scope, const LibertyNode *pin);

#endif
