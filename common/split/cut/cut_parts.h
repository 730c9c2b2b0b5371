// The steps of design_cut().
#ifndef FABVEIL_SPLIT_CUT_CUT_PARTS_H
#define FABVEIL_SPLIT_CUT_CUT_PARTS_H

#include "split/design/design.h"

// Fragments in the order of their nets. Pins' shapes and vias' kinds are still the whole design's,
// and the key's nets and pieces are numbered as they came.
typedef struct {
    Design design;
    AnswerKey key;
    int32_t piece_count;
} CutParts;

// Makes room in the longest lists for as many items as `like` has.
void design_reserve(Design *design, const Design *like);

CutParts cut_nets(const Design *whole, const bool *lacks_pins, int32_t split);

// Adds to the parts the supplies, ties and fragments that the whole design's supply nets fall into.
void cut_supply_nets(const Design *whole, int32_t split, CutParts *parts);

#endif
