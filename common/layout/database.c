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

static LefWideSpacing *wide_spacings_in(const LefLayer *layer, int32_t units) {
    LefWideSpacing *rules = NULL;
    foreach (given, layer->rules.wide_spacings) {
        LefWideSpacing rule = *given;
        rule.wider_than = (int32_t)((int64_t)rule.wider_than * units / LEF_UNITS);
        rule.at_most = lef_length_in(rule.at_most, units);
        rule.spacing = lef_length_in(rule.spacing, units);
        if (rule.run_length != ANY_RUN_LENGTH)
            rule.run_length = lef_length_in(rule.run_length, units);
        arrput(rules, rule);
    }
    return rules;
}

int32_t layout_db_halo(const LayoutDb *db, const LayoutShape *shape) {
    if (shape->kind == SHAPE_BLOCKAGE)
        return MAX(db->def->blockages[shape->owner].spacing, 0);
    int32_t halo = 0;
    foreach (rule, db->wide_spacings[shape->layer])
        if (rect_width(shape->rect) > rule->wider_than)
            halo = MAX(halo, rule->spacing);
    return halo;
}

// A new stb_ds array: of all shapes, or of the halos.
static RectIndex *index_layers(const LayoutDb *db, bool is_of_halos) {
    IndexedRect **layers = NEW(IndexedRect *, arrlenu(db->lef->layers));
    foreach (shape, db->shapes) {
        int32_t halo = is_of_halos ? layout_db_halo(db, shape) : 0;
        if (halo || !is_of_halos)
            arrput(layers[shape->layer],
                   ((IndexedRect){rect_grown(shape->rect, halo), (int32_t)(shape - db->shapes)}));
    }
    RectIndex *indexes = NULL;
    for (int32_t layer = 0; layer < LENGTH(db->lef->layers); layer++) {
        arrput(indexes, rect_index_new(layers[layer], LENGTH(layers[layer])));
        arrfree(layers[layer]);
    }
    free(layers);
    return indexes;
}

LayoutDb layout_db_new(const Def *def, const Lef *lef, ShapeKind kinds, int32_t layer) {
    LayoutDb db = {.def = def, .lef = lef, .net_uses = supplies_find(def, lef)};
    for (int32_t net = 0; net < LENGTH(def->nets); net++)
        arrput(db.newest, NOT_FOUND);
    foreach (blockage, def->blockages)
        db.blockage_spacing = MAX(db.blockage_spacing, blockage->spacing);
    foreach (given, lef->layers)
        arrput(db.wide_spacings, wide_spacings_in(given, def->units));
    shapes_of_design(def, lef, &(ShapeSink){take_unindexed, &db, kinds, layer});
    db.indexes = index_layers(&db, false);
    db.halos = index_layers(&db, true);
    return db;
}

void layout_db_free(LayoutDb *db) {
    for (int32_t layer = 0; layer < LENGTH(db->indexes); layer++) {
        rect_index_free(&db->indexes[layer]);
        rect_index_free(&db->halos[layer]);
        arrfree(db->wide_spacings[layer]);
    }
    arrfree(db->indexes);
    arrfree(db->halos);
    arrfree(db->wide_spacings);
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

static void update_indexes(LayoutDb *db, int32_t id, void update(RectIndex *, IndexedRect)) {
    const LayoutShape *shape = &db->shapes[id];
    int32_t halo = layout_db_halo(db, shape);
    update(&db->indexes[shape->layer], (IndexedRect){shape->rect, id});
    if (halo)
        update(&db->halos[shape->layer], (IndexedRect){rect_grown(shape->rect, halo), id});
}

int32_t layout_db_add(LayoutDb *db, const LayoutShape *shape) {
    int32_t id = store(db, shape);
    update_indexes(db, id, rect_index_add);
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
        update_indexes(db, id, rect_index_remove);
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
