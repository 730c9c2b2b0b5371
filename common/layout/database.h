// The one indexed model of a placed and routed design: its shapes, by place and by net.
//
// A router takes a net's wiring out, asks drc_allows() of each shape that it might draw, puts the
// new wiring in, and checks it with drc_check_window() and net_is_open(). The Def is not changed:
// hand the same DefWiring to def_write_edited().
#ifndef FABVEIL_LAYOUT_DATABASE_H
#define FABVEIL_LAYOUT_DATABASE_H

#include "geom/rect_index.h"
#include "layout/shape.h"

// Many threads may read it while none changes it.
typedef struct {
    const Def *def;
    const Lef *lef;
    LayoutShape *shapes;      // an stb_ds array, by id; a `kind` of 0 marks a free place
    RectIndex *indexes;       // for each of the Lef's layers
    PinUse *net_uses;         // for each net, from supplies_find()
    int32_t blockage_spacing; // the most that any blockage asks for
    int32_t *newest;          // for each net, an id or NOT_FOUND
    int32_t *older;           // for each id, the next of its net
    int32_t *free_ids;
    LefWideSpacing **wide_spacings; // for each of the Lef's layers, in the Def's units
    RectIndex *halos;               // likewise: the shapes that have a halo, each grown by it
} LayoutDb;

// Holds the shapes of some kinds, on one layer or on ALL_LAYERS. `def` and `lef` must outlive it.
LayoutDb layout_db_new(const Def *def, const Lef *lef, ShapeKind kinds, int32_t layer);
void layout_db_free(LayoutDb *db);

// Puts in the stb_ds array `*found`, which it empties first, the place and id of each shape that
// touches the window.
void layout_db_find(const LayoutDb *db, int32_t layer, Rect window, IndexedRect **found);

// The most spacing that a shape may ask for because it is wide, or a blockage; else 0. Such rules
// reach far but concern few shapes, so it pays to look for those apart.
int32_t layout_db_halo(const LayoutDb *db, const LayoutShape *shape);

// Runs through the ids of a net's shapes: wiring, ports and cells' signal pins.
#define foreach_shape_of_net(id, db, net) \
    for (int32_t id = (db)->newest[net]; (id) != NOT_FOUND; (id) = (db)->older[id])

// Returns the shape's id, which is its own until it is removed.
int32_t layout_db_add(LayoutDb *db, const LayoutShape *shape);

// Replaces all of a net's wires, vias and patches, special ones too. Empty wiring rips the net up.
void layout_db_set_wiring(LayoutDb *db, const DefWiring *wiring);

// Whether the two are meant to be joined: they are of one net, one pin, or a supply and its pins.
bool shapes_share_net(const LayoutDb *db, const LayoutShape *a, const LayoutShape *b);

#endif
