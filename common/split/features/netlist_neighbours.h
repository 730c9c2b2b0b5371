// The cells that lie close to a fragment in the part of the netlist that the foundry can see.
#ifndef FABVEIL_SPLIT_FEATURES_NETLIST_NEIGHBOURS_H
#define FABVEIL_SPLIT_FEATURES_NETLIST_NEIGHBOURS_H

#include "split/features/feature_context.h"

typedef enum {
    RELATION_OWN = 1 << 0,        // has a pin in the fragment
    RELATION_DOWNSTREAM = 1 << 1, // is fed by an own cell, directly or through one more
    RELATION_UPSTREAM = 1 << 2,   // feeds an own cell
    RELATION_SIBLING = 1 << 3,    // shares an input with an own cell
} Relation;

enum { MOST_NEIGHBOURS = 48 };

typedef struct {
    int32_t count;
    int32_t cells[MOST_NEIGHBOURS], kinds[MOST_NEIGHBOURS];
} NetlistNeighbours;

void netlist_neighbours_find(const FeatureContext *context, int32_t fragment,
                             NetlistNeighbours *neighbours);

// A sum of Relations; 0 if the cell is no neighbour.
static inline int32_t relations_to(const NetlistNeighbours *neighbours, int32_t cell) {
    int32_t kinds = 0;
    for (int32_t i = 0; i < neighbours->count; i++)
        kinds |= neighbours->kinds[i] & -(neighbours->cells[i] == cell);
    return kinds;
}

// Where the FEOL nets of a cell draw it, turned, and about 1 long for each net that leads away. A
// placer leaves a cell where its nets balance, so its BEOL nets tend to lead the other way.
typedef struct {
    float across, along;
} Pull;

// `cell` may be NONE.
Pull feol_pull(const FeatureContext *context, int32_t cell);

#endif
