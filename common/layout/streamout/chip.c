#include "layout/streamout/chip.h"

static void find_macros(Chip *chip) {
    foreach (component, chip->def->components) {
        if (!component->is_placed)
            fail("%s: component %s is not placed; place and route the design first", chip->source,
                 component->name);
        DrawnMacro *drawn = &chip->macros[component->macro];
        if (!drawn->parts)
            *drawn = drawn_macro_new(&chip->lef->macros[component->macro], chip->gds,
                                     &chip->structure_names, chip->map);
    }
}

static bool are_same_layers(const GdsLayer *a, const GdsLayer *b) {
    bool same = LENGTH(a) == LENGTH(b);
    foreach (layer, a)
        same &= gds_layers_find(b, *layer) != NOT_FOUND;
    return same;
}

// The Def does not say which of a net's wires are special.
static void refuse_mixed_nets(const Chip *chip) {
    foreach (layer, chip->lef->routing) {
        GdsLayer *const *targets = chip->map->targets[*layer];
        if (are_same_layers(targets[PURPOSE_NET], targets[PURPOSE_SPNET]))
            continue;
        foreach (text, chip->def->wiring_texts)
            if (chip->def->nets[text->net].is_special)
                fail(
                    "%s: net %s has wiring in NETS and is special too, but %s parts NET from SPNET "
                    "on %s; give both the same layers",
                    chip->source, chip->def->nets[text->net].name, chip->map->source,
                    chip->lef->layers[*layer].name);
    }
}

typedef struct {
    GdsScale scale;
    int64_t count;
} OffGrid;

static void count_off_grid(void *context, const LayoutShape *shape) {
    OffGrid *off = context;
    off->count += !rect_is_on_grid(off->scale, shape->rect);
}

static void note_rounding(const Chip *chip) {
    OffGrid off = {.scale = chip->scale};
    if (chip->scale.other_units == 1)
        return;
    shapes_of_design(chip->def, chip->lef,
                     &(ShapeSink){count_off_grid, &off, SHAPES_OF_TOP, ALL_LAYERS});
    foreach (component, chip->def->components)
        off.count +=
            !rect_is_on_grid(chip->scale, rect_between(component->corner, component->corner));
    if (off.count)
        note("%s: %lld shapes or cells lie off the GDSII's grid of %g nm, and are rounded to it",
             chip->source, (long long)off.count, chip->gds->metres_per_unit * 1e9);
}

Chip chip_new(const char *source, const Def *def, const Gds *gds, const LayerMap *map) {
    if (def->inexact)
        fail("%s: this has %s, which cannot be written exactly; draw that in a macro, or stream "
             "out with the router",
             source, def->inexact);
    Chip chip = {.source = source,
                 .def = def,
                 .lef = map->lef,
                 .gds = gds,
                 .map = map,
                 .scale = gds_scale(gds, def->units),
                 .macros = NEW(DrawnMacro, arrlenu(map->lef->macros)),
                 .has_regular_wiring = NEW(bool, arrlenu(def->nets))};
    for (int32_t i = 0; i < LENGTH(gds->structures); i++)
        names_set(&chip.structure_names, gds->structures[i].name, i);
    foreach (text, def->wiring_texts)
        chip.has_regular_wiring[text->net] = true;
    refuse_mixed_nets(&chip);
    find_macros(&chip);
    note_rounding(&chip);
    return chip;
}

void chip_free(Chip *chip) {
    for (int32_t i = 0; i < LENGTH(chip->lef->macros); i++)
        drawn_macro_free(&chip->macros[i]);
    free(chip->macros);
    free(chip->has_regular_wiring);
    names_free(&chip->structure_names);
}

Placement chip_placement(const Chip *chip, const DefComponent *component) {
    Placement placement = def_placement(chip->def, chip->lef, component);
    placement.offset = point_on_grid(chip->scale, placement.offset);
    return placement;
}

static Purpose purpose_of(const Chip *chip, const LayoutShape *shape) {
    switch (shape->kind) {
    case SHAPE_VIA:
        return PURPOSE_VIA;
    case SHAPE_PORT:
        return PURPOSE_PIN;
    case SHAPE_FILL:
        return PURPOSE_FILL;
    default:
        return chip->has_regular_wiring[shape->net] ? PURPOSE_NET : PURPOSE_SPNET;
    }
}

const GdsLayer *chip_targets(const Chip *chip, const LayoutShape *shape) {
    return layer_map_targets(chip->map, shape->layer, purpose_of(chip, shape));
}
