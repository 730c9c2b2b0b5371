#include "layout/streamout/sides.h"

static bool is_above(const LefLayer *layer, int32_t split) {
    if (layer->type == LEF_ROUTING || layer->type == LEF_CUT)
        return layer->level + (layer->type == LEF_CUT) > split;
    return layer->landing > split;
}

static void add_layer(Sides *sides, const LayerMap *map, int32_t layer, int32_t split) {
    LefLayerType type = map->lef->layers[layer].type;
    bool above = is_above(&map->lef->layers[layer], split);
    if (above && (type == LEF_ROUTING || type == LEF_CUT))
        layer_map_targets(map, layer, type == LEF_CUT ? PURPOSE_VIA : PURPOSE_NET);
    for (Purpose purpose = 0; purpose < PURPOSE_PIN_NAME; purpose++)
        foreach (target, map->targets[layer][purpose])
            gds_layers_include(above ? &sides->beol : &sides->feol, *target);
}

Sides sides_new(const LayerMap *map, int32_t split, const GdsLayer *more_beol) {
    Sides sides = {.is_beol_number = NEW(bool, UINT16_MAX + 1)};
    for (int32_t layer = 0; layer < LENGTH(map->lef->layers); layer++)
        add_layer(&sides, map, layer, split);
    foreach (layer, sides.beol)
        sides.is_beol_number[layer->number] = true;
    foreach (layer, more_beol)
        gds_layers_include(&sides.beol, *layer);
    foreach (layer, sides.feol) {
        sides.is_beol_number[layer->number] = false;
        if (gds_layers_find(sides.beol, *layer) != NOT_FOUND)
            fail("%s: GDSII layer %d/%d lies on both sides of the split; give each side its own",
                 map->source, layer->number, layer->datatype);
    }
    return sides;
}

void sides_free(Sides *sides) {
    arrfree(sides->feol);
    arrfree(sides->beol);
    free(sides->is_beol_number);
}

bool is_in_beol(const Sides *sides, GdsLayer layer) {
    return sides->is_beol_number[layer.number] || gds_layers_find(sides->beol, layer) != NOT_FOUND;
}
