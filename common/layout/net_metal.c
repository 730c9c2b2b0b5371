#include "layout/net_metal.h"

#include "geom/touching.h"
#include "layout/wiring.h"

NetMetal net_metal_new(const LayoutDb *db, const DefWiring *wiring) {
    NetMetal metal = {.db = db};
    foreach_shape_of_net(id, db, wiring->net) if (!(db->shapes[id].kind & SHAPES_OF_WIRING))
        arrput(metal.shapes, db->shapes[id]);
    wiring_add_shapes(db->def, db->lef, wiring, &metal.shapes);
    metal.sets = sets_new(LENGTH(metal.shapes));
    return metal;
}

void net_metal_free(NetMetal *metal) {
    arrfree(metal->shapes);
    free(metal->sets);
}

// The shapes of a via or a pin come one after another, and those that are made so far are joined.
void net_metal_grow(NetMetal *metal) {
    OwnedRect *rects = NULL;
    int32_t last = NOT_FOUND;
    for (int32_t i = 0; i < LENGTH(metal->shapes); i++) {
        const LayoutShape *shape = &metal->shapes[i];
        int32_t stage = stage_of_layer(&metal->db->lef->layers[shape->layer]);
        if (stage > metal->stages)
            continue;
        if (last != NOT_FOUND && shapes_are_one_part(shape, &metal->shapes[last]))
            sets_join(metal->sets, last, i);
        last = i;
        if (stage == metal->stages)
            arrput(rects, ((OwnedRect){shape->rect, shape->layer, i}));
    }
    join_touching(rects, LENGTH(rects), metal->sets);
    arrfree(rects);
    metal->stages++;
}

int32_t net_pieces_up_to(const LayoutDb *db, const DefWiring *wiring, int32_t level) {
    NetMetal metal = net_metal_new(db, wiring);
    while (metal.stages <= 2 * level)
        net_metal_grow(&metal);
    int32_t pieces = 0;
    for (int32_t i = 0; i < LENGTH(metal.shapes); i++)
        pieces += !(metal.shapes[i].kind & SHAPES_OF_WIRING) && set_of(metal.sets, i) == i;
    net_metal_free(&metal);
    return pieces;
}
