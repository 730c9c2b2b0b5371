// A net's metal as it is made: a layer at a time, from the lowest up.
#ifndef FABVEIL_LAYOUT_NET_METAL_H
#define FABVEIL_LAYOUT_NET_METAL_H

#include "layout/database.h"

// The lists are stb_ds arrays.
typedef struct {
    const LayoutDb *db;
    LayoutShape *shapes; // first those of pins and ports, in the same order for any wiring
    int32_t *sets;       // of the shapes, as geom/touching.h keeps them
    int32_t stages;      // how many have been made
} NetMetal;

// The stages are the first routing level, the cuts above it, the second level, and so on.
static inline int32_t stage_of_layer(const LefLayer *layer) {
    return 2 * layer->level + (layer->type == LEF_CUT);
}

// `wiring` need not be in the database, which gives the pins and ports.
NetMetal net_metal_new(const LayoutDb *db, const DefWiring *wiring);
void net_metal_free(NetMetal *metal);

// Makes the next stage, and joins the sets of what it joins.
void net_metal_grow(NetMetal *metal);

// The number of pieces that the net's pins and ports lie in, once `level` has been made.
int32_t net_pieces_up_to(const LayoutDb *db, const DefWiring *wiring, int32_t level);

#endif
