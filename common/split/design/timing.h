// Loads and delays, as far as the Liberty data and the FEOL wiring show them.
#ifndef FABVEIL_SPLIT_DESIGN_TIMING_H
#define FABVEIL_SPLIT_DESIGN_TIMING_H

#include "split/design/design.h"

// Figures are NaN where the Liberty data has a gap. Ports add no load and no delay.
typedef struct {
    int32_t driver; // a pin, or NONE
    float load;     // of the fragment's sink pins, in fF
    float max_load; // that its driver may carry; NaN for a port too
    float delay;    // of its driver under that load, in ps
    float arrival;  // at its driver's output, along the slowest path that can be seen
} FragmentTiming;

// One for each fragment. The caller frees the result.
FragmentTiming *timing_estimate(const Design *design);

// The pins of cell c are pins[first[c]] up to pins[first[c + 1]].
typedef struct {
    int32_t *first, *pins;
} CellPins;

CellPins cell_pins_new(const Design *design);
void cell_pins_free(CellPins *cell_pins);

#endif
