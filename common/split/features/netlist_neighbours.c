#include "split/features/netlist_neighbours.h"

// Sharing a large net or a large cell says little, and following them would cost much.
enum { LARGEST_GROUP = 12 };

static void add(Kinship *kinship, int32_t cell, Kin kind) {
    if (cell != NONE && kinship->count < MOST_KIN) {
        kinship->cells[kinship->count] = cell;
        kinship->kinds[kinship->count++] = kind;
    }
}

static void add_net_of(const Design *design, const Pin *pin, Kinship *kinship) {
    Span pins = design->fragments[pin->fragment].pins;
    for (int32_t i = 0; pins.count <= LARGEST_GROUP && i < pins.count; i++) {
        const Pin *other = &design->pins[pins.first + i];
        Kin input_kind = other->drives ? KIN_UPSTREAM : KIN_RELATED;
        if (other != pin)
            add(kinship, other->cell, pin->drives ? KIN_DOWNSTREAM : input_kind);
    }
}

static void add_neighbours(const Survey *survey, int32_t fragment, int32_t cell, bool inputs_too,
                           Kinship *kinship) {
    int32_t first = survey->cell_pins.first[cell], end = survey->cell_pins.first[cell + 1];
    for (int32_t i = first; end - first <= LARGEST_GROUP && i < end; i++) {
        const Pin *pin = &survey->design->pins[survey->cell_pins.pins[i]];
        if (pin->fragment != fragment && (pin->drives || inputs_too))
            add_net_of(survey->design, pin, kinship);
    }
}

void kinship_find(const Survey *survey, int32_t fragment, Kinship *kinship) {
    Span pins = survey->design->fragments[fragment].pins;
    kinship->count = 0;
    for (int32_t i = 0; i < MIN(pins.count, LARGEST_GROUP); i++)
        add(kinship, survey->design->pins[pins.first + i].cell, KIN_OWN);
    int32_t own = kinship->count;
    for (int32_t i = 0; i < own; i++)
        add_neighbours(survey, fragment, kinship->cells[i], true, kinship);
    for (int32_t i = own, near = kinship->count; i < near; i++)
        if (kinship->kinds[i] == KIN_DOWNSTREAM)
            add_neighbours(survey, fragment, kinship->cells[i], false, kinship);
}
