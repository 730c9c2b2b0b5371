#include "layout/wiring.h"

DefWiring *wirings_of_design(const Def *def) {
    DefWiring *wirings = NULL;
    for (int32_t net = 0; net < LENGTH(def->nets); net++)
        arrput(wirings, ((DefWiring){.net = net}));
    foreach (wire, def->wires)
        arrput(wirings[wire->net].wires, *wire);
    foreach (via, def->vias)
        arrput(wirings[via->net].vias, *via);
    foreach (patch, def->patches)
        arrput(wirings[patch->net].patches, *patch);
    return wirings;
}

void wiring_append(DefWiring *wiring, const DefWiring *more) {
    APPEND_ALL(wiring->wires, more->wires);
    APPEND_ALL(wiring->vias, more->vias);
    APPEND_ALL(wiring->patches, more->patches);
}

DefWiring wiring_copy(const DefWiring *wiring) {
    DefWiring copy = {.net = wiring->net};
    wiring_append(&copy, wiring);
    return copy;
}

void wiring_free(DefWiring *wiring) {
    arrfree(wiring->wires);
    arrfree(wiring->vias);
    arrfree(wiring->patches);
}

WiringCost wiring_cost(const DefWiring *wiring) {
    WiringCost cost = {.vias = arrlen(wiring->vias)};
    foreach (wire, wiring->wires)
        cost.wire += points_distance(wire->from, wire->to);
    return cost;
}

void wiring_cost_add(WiringCost *total, const DefWiring *wiring, int sign) {
    WiringCost cost = wiring_cost(wiring);
    total->vias += sign * cost.vias;
    total->wire += sign * cost.wire;
}

static void take_shape(void *context, const LayoutShape *shape) {
    LayoutShape **shapes = context;
    arrput(*shapes, *shape);
}

void wiring_add_shapes(const Def *def, const Lef *lef, const DefWiring *wiring,
                       LayoutShape **shapes) {
    shapes_of_wiring(def, lef, wiring,
                     &(ShapeSink){take_shape, shapes, SHAPES_OF_WIRING, ALL_LAYERS});
}

// For wires that rise. Wires of one line and width compare equal.
static int compare_lines(const DefWire *a, const DefWire *b) {
    bool a_is_level = a->from.y == a->to.y, b_is_level = b->from.y == b->to.y;
    if (a->level != b->level)
        return COMPARE(a->level, b->level);
    if (a_is_level != b_is_level)
        return COMPARE(a_is_level, b_is_level);
    int order = a_is_level ? COMPARE(a->from.y, b->from.y) : COMPARE(a->from.x, b->from.x);
    return order ? order : COMPARE(a->width, b->width);
}

static int64_t along(Point at) {
    return (int64_t)at.x + at.y;
}

static int compare_wires(const void *first, const void *second) {
    const DefWire *a = first, *b = second;
    int order = compare_lines(a, b);
    order = order ? order : COMPARE(along(a->from), along(b->from));
    return order ? order : COMPARE(b->reach[0], a->reach[0]);
}

void wiring_merge_wires(DefWiring *wiring) {
    foreach (wire, wiring->wires)
        if (along(wire->from) > along(wire->to))
            *wire = (DefWire){wire->net,  wire->level, wire->to,
                              wire->from, wire->width, {wire->reach[1], wire->reach[0]}};
    SORT(wiring->wires, compare_wires);
    DefWire *merged = NULL;
    foreach (wire, wiring->wires) {
        DefWire *last = merged ? &arrlast(merged) : NULL;
        if (!last || compare_lines(last, wire) || along(wire->from) > along(last->to)) {
            arrput(merged, *wire);
        } else if (along(wire->to) == along(last->to)) {
            last->reach[1] = MAX(last->reach[1], wire->reach[1]);
        } else if (along(wire->to) > along(last->to)) {
            last->to = wire->to;
            last->reach[1] = wire->reach[1];
        }
    }
    arrfree(wiring->wires);
    wiring->wires = merged;
}

int32_t wiring_grid(const Def *def, const Lef *lef) {
    int32_t step = MAX(lef_length_in(lef->grid, def->units), 1), grid = step;
    while (grid % (def->units / def->file_units))
        grid += step;
    return grid;
}
