// The cells that lie close to a fragment in the part of the netlist that the foundry can see.
#ifndef FABVEIL_SPLIT_FEATURES_NETLIST_NEIGHBOURS_H
#define FABVEIL_SPLIT_FEATURES_NETLIST_NEIGHBOURS_H

#include "split/features/feature_context.h"

typedef enum {
    KIN_OWN = 1 << 0,        // has a pin in the fragment
    KIN_DOWNSTREAM = 1 << 1, // is fed by an own cell, directly or through one more
    KIN_UPSTREAM = 1 << 2,   // feeds an own cell
    KIN_RELATED = 1 << 3,    // shares an input with an own cell
} Kin;

enum { MOST_KIN = 48 };

typedef struct {
    int32_t count;
    int32_t cells[MOST_KIN], kinds[MOST_KIN];
} Kinship;

void kinship_find(const Survey *survey, int32_t fragment, Kinship *kinship);

// A sum of Kin; 0 for a stranger.
static inline int32_t kinship_of(const Kinship *kinship, int32_t cell) {
    int32_t kinds = 0;
    for (int32_t i = 0; i < kinship->count; i++)
        kinds |= kinship->kinds[i] & -(kinship->cells[i] == cell);
    return kinds;
}

#endif
