// The two halves of design_cut().
#ifndef FABVEIL_SPLIT_CUT_PARTS_H
#define FABVEIL_SPLIT_CUT_PARTS_H

#include "split/design.h"

// Fragments in the order of their nets. Ports' shapes and vias' kinds are still the whole design's,
// and the key's nets and pieces are numbered as they came.
typedef struct {
    Design design;
    AnswerKey key;
    int32_t piece_count;
} Draft;

// Makes room in the longest lists for as many items as `like` has.
void design_reserve(Design *design, const Design *like);

Draft cut_nets(const Design *whole, const bool *lacks_pins, int32_t split);

#endif
