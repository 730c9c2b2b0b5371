#include "layout/shape.h"

static bool takes_layer(const ShapeSink *sink, int32_t layer) {
    return sink->layer == ALL_LAYERS || sink->layer == layer;
}

// `shape` has all but its place.
static void give(const ShapeSink *sink, LayoutShape shape, int32_t layer, Rect rect) {
    shape.layer = (int16_t)layer;
    shape.rect = rect;
    if (takes_layer(sink, layer))
        sink->take(sink->context, &shape);
}

static LayoutShape part_of(ShapeKind kind, ptrdiff_t owner, int32_t net) {
    return (LayoutShape){.kind = (uint8_t)kind, .owner = (int32_t)owner, .net = net};
}

void shapes_of_wiring(const Def *def, const Lef *lef, const DefWiring *wiring,
                      const ShapeSink *sink) {
    if (sink->kinds & SHAPE_WIRE)
        foreach (wire, wiring->wires)
            give(sink, part_of(SHAPE_WIRE, wire - wiring->wires, wire->net),
                 lef->routing[wire->level], def_wire_metal(wire));
    if (sink->kinds & SHAPE_VIA)
        foreach (via, wiring->vias)
            foreach (shape, def->via_kinds[via->kind].shapes)
                give(sink, part_of(SHAPE_VIA, via - wiring->vias, via->net), shape->layer,
                     rect_moved(shape->rect, via->at));
    if (sink->kinds & SHAPE_PATCH)
        foreach (patch, wiring->patches)
            give(sink, part_of(SHAPE_PATCH, patch - wiring->patches, patch->net),
                 lef->routing[patch->level], patch->rect);
}

static void give_placed(const ShapeSink *sink, LayoutShape part, const LefShape *shapes,
                        const Def *def, const LefMacro *macro, Placement placement) {
    foreach (shape, shapes)
        if (takes_layer(sink, shape->layer))
            give(sink, part, shape->layer,
                 rect_placed(def_macro_rect(def, macro, shape->rect), placement));
}

void shapes_of_component(const Def *def, const Lef *lef, int32_t component, const ShapeSink *sink) {
    const DefComponent *placed = &def->components[component];
    const LefMacro *macro = &lef->macros[placed->macro];
    if (!placed->is_placed)
        return;
    Placement placement = def_placement(def, lef, placed);
    for (int32_t pin = 0; sink->kinds & SHAPE_PIN && pin < LENGTH(macro->pins); pin++) {
        LayoutShape part = part_of(SHAPE_PIN, component, def->pin_nets[placed->first_pin + pin]);
        part.pin = pin;
        if (macro->pins[pin].use >= USE_POWER)
            part.net = macro->pins[pin].use == USE_POWER ? ANY_POWER : ANY_GROUND;
        give_placed(sink, part, macro->pins[pin].shapes, def, macro, placement);
    }
    if (sink->kinds & SHAPE_OBSTRUCTION)
        give_placed(sink, part_of(SHAPE_OBSTRUCTION, component, NO_NET), macro->obstructions, def,
                    macro, placement);
}

void shapes_of_design(const Def *def, const Lef *lef, const ShapeSink *sink) {
    DefWiring all = {.wires = def->wires, .vias = def->vias, .patches = def->patches};
    shapes_of_wiring(def, lef, &all, sink);
    if (sink->kinds & SHAPE_PORT)
        foreach (port, def->ports)
            foreach (shape, port->shapes)
                give(sink, part_of(SHAPE_PORT, port - def->ports, port->net), shape->layer,
                     shape->rect);
    for (int32_t i = 0; sink->kinds & SHAPES_OF_CELLS && i < LENGTH(def->components); i++)
        shapes_of_component(def, lef, i, sink);
    if (sink->kinds & SHAPE_FILL)
        foreach (fill, def->fills)
            give(sink, part_of(SHAPE_FILL, fill - def->fills, NO_NET), fill->layer, fill->rect);
    if (sink->kinds & SHAPE_BLOCKAGE)
        foreach (blockage, def->blockages)
            if (blockage->kind == BLOCKS_ROUTING)
                give(sink, part_of(SHAPE_BLOCKAGE, blockage - def->blockages, NO_NET),
                     blockage->layer, blockage->rect);
}
