// Lets connections into a netlist one by one, unless they overload a driver or close a
// combinational loop. Where Liberty data is missing, it objects to nothing.
#ifndef FABVEIL_SPLIT_MATCH_CONSTRAINTS_H
#define FABVEIL_SPLIT_MATCH_CONSTRAINTS_H

#include "split/design/choice.h"
#include "split/design/timing.h"
#include "split/match/acyclic.h"

typedef struct {
    const Design *design;
    const FragmentTiming *timing;
    bool *combinational; // for each master
    float *added_load;   // for each fragment
    int32_t *sinks;      // for each fragment, how many it has been given
    Acyclic *cells;
    DirectedEdge *edges; // scratch
} Constraints;

// Starts with the wiring that the foundry sees. `expected` only makes later calls quicker.
Constraints constraints_new(const Design *design, const FragmentTiming *timing,
                            const Connection *expected);
void constraints_free(Constraints *constraints);

bool constraints_admit(Constraints *constraints, Connection connection);

#endif
