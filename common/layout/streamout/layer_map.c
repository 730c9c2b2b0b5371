#include "layout/streamout/layer_map.h"

#include <ctype.h>
#include <strings.h>

#include "eda/word_lines.h"

static const char *const PURPOSE_NAMES[] = {"NET", "SPNET", "VIA", "FILL", "PIN"};

// What a map may name that is not written: cells come from their GDSII, and the rest is no
// material.
static const char *const UNWRITTEN[] = {"LEFPIN", "LEFOBS",  "BLOCKAGE",   "BLOCKAGEFILL", "CUSTOM",
                                        "TEXT",   "FILLOPC", "VIAFILLOPC", "VIAFILL",      "SHORT"};

int32_t gds_layers_find(const GdsLayer *layers, GdsLayer layer) {
    for (int32_t i = 0; i < LENGTH(layers); i++)
        if (layers[i].number == layer.number && layers[i].datatype == layer.datatype)
            return i;
    return NOT_FOUND;
}

void gds_layers_include(GdsLayer **layers, GdsLayer layer) {
    if (gds_layers_find(*layers, layer) == NOT_FOUND)
        arrput(*layers, layer);
}

int32_t gds_layer_number(Word word) {
    char *end = NULL;
    long number = strtol(word.text, &end, 10);
    bool is_number = isdigit((uint8_t)*word.text) && end == word.text + word.length;
    return is_number && number <= UINT16_MAX ? (int32_t)number : NOT_FOUND;
}

LayerMap layer_map_new(const char *source, const Lef *lef) {
    LayerMap map = {.source = source, .lef = lef};
    map.targets = allocate(arrlenu(lef->layers), sizeof *map.targets);
    return map;
}

void layer_map_free(LayerMap *map) {
    for (int32_t layer = 0; layer < LENGTH(map->lef->layers); layer++)
        for (Purpose purpose = 0; purpose < PURPOSES; purpose++)
            arrfree(map->targets[layer][purpose]);
    free(map->targets);
    arrfree(map->die);
}

void layer_map_add(LayerMap *map, const char *layer, GdsLayer shapes, GdsLayer names,
                   GdsLayer marks) {
    if (strcmp(layer, "DIEAREA") == 0)
        gds_layers_include(&map->die, shapes);
    int32_t index = names_find(&map->lef->layer_names, word_of(layer));
    if (index == NOT_FOUND || map->targets[index][PURPOSE_NET])
        return;
    for (Purpose purpose = 0; purpose < PURPOSES; purpose++)
        arrput(map->targets[index][purpose], purpose == PURPOSE_PIN_NAME ? names : shapes);
    gds_layers_include(&map->targets[index][PURPOSE_PIN], marks);
}

static void read_purpose(LayerMap *map, const WordLines *line, int32_t layer, const char *name,
                         GdsLayer target) {
    if (map->lef->layers[layer].type == LEF_CUT && strcasecmp(name, "VIAFILL") == 0)
        name = PURPOSE_NAMES[PURPOSE_FILL];
    bool is_known = false;
    for (Purpose purpose = 0; purpose < COUNT_OF(PURPOSE_NAMES); purpose++)
        if (strcasecmp(name, PURPOSE_NAMES[purpose]) == 0 || strcasecmp(name, "ALL") == 0) {
            gds_layers_include(&map->targets[layer][purpose], target);
            is_known = true;
        }
    for (size_t i = 0; i < COUNT_OF(UNWRITTEN); i++)
        is_known |= strcasecmp(name, UNWRITTEN[i]) == 0;
    if (!is_known)
        fail_at(line->source, line->number,
                "'%.40s' is no purpose that can be written; see def2gds(1) for those that can",
                name);
}

// An item of a NAME line, such as "metal1/PIN".
static void read_label(LayerMap *map, const char *item, GdsLayer target) {
    Word name = {item, strcspn(item, "/")};
    int32_t layer = names_find(&map->lef->layer_names, name);
    const char *kind = item + name.length;
    if (layer != NOT_FOUND && (strcasecmp(kind, "/PIN") == 0 || strcasecmp(kind, "/ALL") == 0))
        gds_layers_include(&map->targets[layer][PURPOSE_PIN_NAME], target);
}

static GdsLayer target_of(const WordLines *line) {
    int32_t count = LENGTH(line->words);
    GdsLayer target = {NOT_FOUND, NOT_FOUND};
    if (count >= 4)
        target = (GdsLayer){gds_layer_number(word_of(line->words[count - 2])),
                            gds_layer_number(word_of(line->words[count - 1]))};
    if (target.number == NOT_FOUND || target.datatype == NOT_FOUND)
        fail_at(
            line->source, line->number,
            "a line takes a layer, purposes and two GDSII numbers, as in 'metal1 NET,VIA 11 0'");
    return target;
}

LayerMap layer_map_read(const char *path, const Lef *lef) {
    LayerMap map = layer_map_new(path, lef);
    Arena arena = {0};
    WordLines line = {path, word_lines_load(path, ".map", &arena), BLANKS ",", &arena};
    while (word_lines_next(&line)) {
        GdsLayer target = target_of(&line);
        int32_t layer = names_find(&lef->layer_names, word_of(line.words[0]));
        for (int32_t i = 1; i < LENGTH(line.words) - 2; i++)
            if (layer != NOT_FOUND)
                read_purpose(&map, &line, layer, line.words[i], target);
            else if (strcasecmp(line.words[0], "NAME") == 0)
                read_label(&map, line.words[i], target);
            else if (strcasecmp(line.words[0], "DIEAREA") == 0)
                gds_layers_include(&map.die, target);
    }
    arena_free(&arena);
    return map;
}

const GdsLayer *layer_map_targets(const LayerMap *map, int32_t layer, Purpose purpose) {
    if (!map->targets[layer][purpose])
        fail("%s: the %s shapes of layer %s have no GDSII layer; add one, as def2gds(1) shows",
             map->source, PURPOSE_NAMES[purpose], map->lef->layers[layer].name);
    return map->targets[layer][purpose];
}

int32_t layer_map_conductor(const LayerMap *map, GdsLayer target) {
    for (int32_t layer = 0; layer < LENGTH(map->lef->layers); layer++) {
        LefLayerType type = map->lef->layers[layer].type;
        for (Purpose purpose = 0; purpose < PURPOSE_PIN; purpose++)
            if ((type == LEF_ROUTING || type == LEF_CUT) &&
                gds_layers_find(map->targets[layer][purpose], target) != NOT_FOUND)
                return layer;
    }
    return NOT_FOUND;
}
