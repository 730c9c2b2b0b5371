// Lets connections into a netlist one by one, unless they overload a driver or close a
// combinational loop. Where Liberty data is missing, it objects to nothing.
#ifndef FABVEIL_SPLIT_MATCH_CONSTRAINTS_H
#define FABVEIL_SPLIT_MATCH_CONSTRAINTS_H

#include "split/design/choice.h"
#include "split/design/timing.h"
#include "split/match/acyclic.h"

typedef struct {
    int32_t driving_cell; // NONE unless it is combinational
    Span fed_cells;       // the combinational ones
    float added_load;
    int32_t sinks; // how many it has been given
} FragmentLogic;

typedef struct {
    const Design *design;
    const FragmentTiming *timing;
    FragmentLogic *fragments;
    int32_t *fed_cells;
    Acyclic *cells;
    DirectedEdge *edges; // scratch
} Constraints;

Constraints constraints_new(const Design *design, const FragmentTiming *timing);
void constraints_free(Constraints *constraints);

// Starts a netlist with the wiring that the foundry sees. `expected` only makes later calls
// quicker.
void constraints_start(Constraints *constraints, const Connection *expected);

bool constraints_admit(Constraints *constraints, Connection connection);

#endif
