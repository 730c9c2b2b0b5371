#include "layout/database.h"

#include "layout/supplies.h"

static int32_t store(LayoutDb *db, const LayoutShape *shape) {
    if (!LENGTH(db->free_ids)) {
        arrput(db->free_ids, LENGTH(db->shapes));
        arrput(db->shapes, *shape);
        arrput(db->older, NOT_FOUND);
    }
    int32_t id = arrpop(db->free_ids);
    db->shapes[id] = *shape;
    if (shape->net >= 0) {
        db->older[id] = db->newest[shape->net];
        db->newest[shape->net] = id;
    }
    return id;
}

static void take_unindexed(void *db, const LayoutShape *shape) {
    store(db, shape);
}

static void index_layers(LayoutDb *db) {
    IndexedRect **layers = NEW(IndexedRect *, arrlenu(db->lef->layers));
    for (int32_t id = 0; id < LENGTH(db->shapes); id++)
        arrput(layers[db->shapes[id].layer], ((IndexedRect){db->shapes[id].rect, id}));
    for (int32_t layer = 0; layer < LENGTH(db->lef->layers); layer++) {
        arrput(db->indexes, rect_index_new(layers[layer], LENGTH(layers[layer])));
        arrfree(layers[layer]);
    }
    free(layers);
}

LayoutDb layout_db_new(const Def *def, const Lef *lef, ShapeKind kinds, int32_t layer) {
    LayoutDb db = {.def = def, .lef = lef, .net_uses = supplies_find(def, lef)};
    for (int32_t net = 0; net < LENGTH(def->nets); net++)
        arrput(db.newest, NOT_FOUND);
    foreach (blockage, def->blockages)
        db.blockage_spacing = MAX(db.blockage_spacing, blockage->spacing);
    shapes_of_design(def, lef, &(ShapeSink){take_unindexed, &db, kinds, layer});
    index_layers(&db);
    return db;
}

void layout_db_free(LayoutDb *db) {
    foreach (index, db->indexes)
        rect_index_free(index);
    arrfree(db->indexes);
    arrfree(db->shapes);
    arrfree(db->newest);
    arrfree(db->older);
    arrfree(db->free_ids);
    free(db->net_uses);
}

void layout_db_find(const LayoutDb *db, int32_t layer, Rect window, IndexedRect **found) {
    CLEAR(*found);
    rect_index_find(&db->indexes[layer], window, found);
}

int32_t layout_db_add(LayoutDb *db, const LayoutShape *shape) {
    int32_t id = store(db, shape);
    rect_index_add(&db->indexes[shape->layer], (IndexedRect){db->shapes[id].rect, id});
    return id;
}

static void take_indexed(void *db, const LayoutShape *shape) {
    layout_db_add(db, shape);
}

void layout_db_set_wiring(LayoutDb *db, const DefWiring *wiring) {
    for (int32_t *link = &db->newest[wiring->net]; *link != NOT_FOUND;) {
        int32_t id = *link;
        LayoutShape *shape = &db->shapes[id];
        if (!(shape->kind & SHAPES_OF_WIRING)) {
            link = &db->older[id];
            continue;
        }
        rect_index_remove(&db->indexes[shape->layer], (IndexedRect){shape->rect, id});
        shape->kind = 0;
        arrput(db->free_ids, id);
        *link = db->older[id];
    }
    shapes_of_wiring(db->def, db->lef, wiring,
                     &(ShapeSink){take_indexed, db, SHAPES_OF_WIRING, ALL_LAYERS});
}

static bool serves(const LayoutDb *db, int32_t net, int32_t supply_pin) {
    return net >= 0 && supply_pin < NO_NET &&
           db->net_uses[net] == (supply_pin == ANY_POWER ? USE_POWER : USE_GROUND);
}

bool shapes_share_net(const LayoutDb *db, const LayoutShape *a, const LayoutShape *b) {
    if (a->net == NO_NET || b->net == NO_NET)
        return a->kind == b->kind && a->owner == b->owner && a->pin == b->pin;
    return a->net == b->net || serves(db, a->net, b->net) || serves(db, b->net, a->net);
}
