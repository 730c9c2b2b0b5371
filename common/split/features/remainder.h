// What a first pass of the attack leaves. The virtual pins whose wires it is sure of are settled,
// and the others are paired anew among themselves, which reaches the ends of longer wires.
#ifndef FABVEIL_SPLIT_FEATURES_REMAINDER_H
#define FABVEIL_SPLIT_FEATURES_REMAINDER_H

#include "split/design/pairs.h"
#include "split/features/virtual_pins.h"

// A model that reads this pin feature has learnt from remainders.
#define SETTLED_FEATURE "first_pass_settled"

// Lists of them are stb_ds arrays, in the order of pairs.
typedef struct {
    Pair pair;
    float probability;
} LikelyPair;

// Settles the virtual pins. Returns the `likely` pairs and the new ones, without their codes; and
// the pin features of `first`, whose names it borrows, with what the first pass made of each pin.
Features remainder_find(VirtualPins *vpins, const Features *first, const LikelyPair *likely);

#endif
