#include "layout/connectivity.h"

#include "geom/touching.h"
#include "layout/supplies.h"

bool net_is_open(const LayoutDb *db, int32_t net, int32_t *stray) {
    OwnedRect *rects = NULL;
    int32_t *parts = NULL; // a shape of each
    foreach_shape_of_net(id, db, net) {
        const LayoutShape *shape = &db->shapes[id];
        if (!parts || !shapes_are_one_part(shape, &db->shapes[arrlast(parts)]))
            arrput(parts, id);
        arrput(rects, ((OwnedRect){shape->rect, shape->layer, LENGTH(parts) - 1}));
    }
    int32_t *parents = sets_new(LENGTH(parts)), first = NOT_FOUND;
    join_touching(rects, LENGTH(rects), parents);
    *stray = NOT_FOUND;
    for (int32_t part = 0; part < LENGTH(parts); part++) {
        if (db->shapes[parts[part]].kind & SHAPES_OF_WIRING)
            continue;
        if (first == NOT_FOUND)
            first = set_of(parents, part);
        else if (set_of(parents, part) != first)
            *stray = parts[part];
    }
    free(parents);
    arrfree(parts);
    arrfree(rects);
    return *stray != NOT_FOUND;
}

typedef struct {
    const Lef *lef;
    PinUse *uses;
    IndexedRect *levels[ROUTING_LAYER_LIMIT]; // with nets for ids
} SignalWiring;

static void take_signal(void *context, const LayoutShape *shape) {
    SignalWiring *wiring = context;
    const LefLayer *layer = &wiring->lef->layers[shape->layer];
    if (layer->type == LEF_ROUTING && shape->net >= 0 && wiring->uses[shape->net] < USE_POWER)
        arrput(wiring->levels[layer->level], ((IndexedRect){shape->rect, shape->net}));
}

Shorts shorts_find(const Def *def, const Lef *lef) {
    SignalWiring wiring = {.lef = lef, .uses = supplies_find(def, lef)};
    ShapeKind kinds = SHAPES_OF_WIRING | SHAPE_PORT | SHAPE_PIN;
    shapes_of_design(def, lef, &(ShapeSink){take_signal, &wiring, kinds, ALL_LAYERS});
    int32_t count = LENGTH(def->nets), *parents = sets_new(count);
    for (int32_t level = 0; level < LENGTH(lef->routing); level++) {
        join_touching_on_layer(wiring.levels[level], LENGTH(wiring.levels[level]), parents);
        arrfree(wiring.levels[level]);
    }
    Shorts shorts = {0};
    bool *is_counted = NEW(bool, (size_t)count);
    for (int32_t net = 0; net < count; net++) {
        int32_t first = set_of(parents, net);
        if (first == net)
            continue;
        shorts = (Shorts){shorts.nets + 1 + !is_counted[first], {first, net}};
        is_counted[first] = true;
    }
    free(is_counted);
    free(parents);
    free(wiring.uses);
    return shorts;
}
