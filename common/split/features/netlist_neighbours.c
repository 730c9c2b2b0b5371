#include "split/features/netlist_neighbours.h"

// Sharing a large net or a large cell says little, and following them would cost much.
enum { LARGEST_GROUP = 12 };

static void add(NetlistNeighbours *neighbours, int32_t cell, Relation kind) {
    if (cell != NONE && neighbours->count < MOST_NEIGHBOURS) {
        neighbours->cells[neighbours->count] = cell;
        neighbours->kinds[neighbours->count++] = kind;
    }
}

static void add_net_of(const Design *design, const Pin *pin, NetlistNeighbours *neighbours) {
    Span pins = design->fragments[pin->fragment].pins;
    for (int32_t i = 0; pins.count <= LARGEST_GROUP && i < pins.count; i++) {
        const Pin *other = &design->pins[pins.first + i];
        Relation input_kind = other->drives ? RELATION_UPSTREAM : RELATION_SIBLING;
        if (other != pin)
            add(neighbours, other->cell, pin->drives ? RELATION_DOWNSTREAM : input_kind);
    }
}

static void add_neighbours(const FeatureContext *context, int32_t fragment, int32_t cell,
                           bool inputs_too, NetlistNeighbours *neighbours) {
    int32_t first = context->cell_pins.first[cell], end = context->cell_pins.first[cell + 1];
    for (int32_t i = first; end - first <= LARGEST_GROUP && i < end; i++) {
        const Pin *pin = &context->design->pins[context->cell_pins.pins[i]];
        if (pin->fragment != fragment && (pin->drives || inputs_too))
            add_net_of(context->design, pin, neighbours);
    }
}

void netlist_neighbours_find(const FeatureContext *context, int32_t fragment,
                             NetlistNeighbours *neighbours) {
    Span pins = context->design->fragments[fragment].pins;
    neighbours->count = 0;
    for (int32_t i = 0; i < MIN(pins.count, LARGEST_GROUP); i++)
        add(neighbours, context->design->pins[pins.first + i].cell, RELATION_OWN);
    int32_t own = neighbours->count;
    for (int32_t i = 0; i < own; i++)
        add_neighbours(context, fragment, neighbours->cells[i], true, neighbours);
    for (int32_t i = own, near = neighbours->count; i < near; i++)
        if (neighbours->kinds[i] == RELATION_DOWNSTREAM)
            add_neighbours(context, fragment, neighbours->cells[i], false, neighbours);
}
