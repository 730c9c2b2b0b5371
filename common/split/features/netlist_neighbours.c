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

enum { MOST_PULLED_PINS = 16, LARGEST_PULLING_NET = 32, PULL_PITCHES = 4 };

// Nearly the sign of a long way, and less for a short one.
static float pull_of(const FeatureContext *context, int32_t way) {
    return (float)way / (fabsf((float)way) + PULL_PITCHES * (float)context->vpins.pitch);
}

Pull feol_pull(const FeatureContext *context, int32_t cell) {
    const Design *design = context->design;
    Pull pull = {0};
    if (cell == NONE)
        return pull;
    int32_t first = context->cell_pins.first[cell];
    int32_t end = MIN(context->cell_pins.first[cell + 1], first + MOST_PULLED_PINS);
    for (int32_t i = first; i < end; i++) {
        const Pin *pin = &design->pins[context->cell_pins.pins[i]];
        Span mates = design->fragments[pin->fragment].pins;
        if (mates.count < 2 || mates.count > LARGEST_PULLING_NET)
            continue;
        Point here = turned_point(context->vpins.turned, rect_centre(pin->box));
        foreach (mate, design->pins, mates) {
            Point there = turned_point(context->vpins.turned, rect_centre(mate->box));
            pull.across += pull_of(context, there.x - here.x) / (float)(mates.count - 1);
            pull.along += pull_of(context, there.y - here.y) / (float)(mates.count - 1);
        }
    }
    return pull;
}
