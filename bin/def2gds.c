#include "base/output.h"
#include "captive/library/rule_file.h"
#include "cli/options.h"
#include "data/rule_presets.h"
#include "eda/gds/gds_join.h"
#include "layout/streamout/feol_write.h"
#include "layout/streamout/metal_check.h"
#include "split/cut/extract.h"

static const char *rules_name, *map_path, *split_layer, *chip_path, *feol_path, *beol_path;
static const char **lef_paths, **gds_paths, **beol_layers;
static bool is_unchecked;

static const Option OPTIONS[] = {
    {"rules", "RULES", "take layer numbers from a rule file, or one of " RULE_PRESET_NAMES,
     .path = &rules_name},
    {"map", "FILE", "take them from a stream-out map instead", .path = &map_path},
    {"lef", "FILE", "the technology and the cells", .paths = &lef_paths, .required = true},
    {"gds", "FILE", "the cells' GDSII", .paths = &gds_paths, .required = true},
    {"output", "FILE", "write the whole chip here", .path = &chip_path, .letter = 'o'},
    {"split", "LAYER", "the FEOL's top routing layer, by name or number", .text = &split_layer},
    {"feol", "FILE", "write the FEOL here", .path = &feol_path, .is_output = true},
    {"beol", "FILE", "write the BEOL here", .path = &beol_path, .is_output = true},
    {"beol-layer", "N/D", "a further GDSII layer of the macros that belongs to the BEOL",
     .texts = &beol_layers},
    {"unchecked", NULL, "do not look for shorts and opens", .flag = &is_unchecked},
    {0},
};

static const Tool TOOL = {"def2gds", "Write a routed design as GDSII, whole or as FEOL and BEOL.",
                          "DEF", .writes = "the whole chip, if no file is named", OPTIONS};

static void check_usage(char **paths) {
    if (paths[1])
        fail_usage(
            "'%s' is a second design; give one DEF, and --lef or --gds before each other file",
            paths[1]);
    if (!rules_name && !map_path)
        fail_usage("the layers need GDSII numbers; give --rules or --map");
    if (!split_layer)
        options_refuse("without --split", "feol", "beol", "beol-layer");
    else if (!feol_path && !beol_path)
        fail_usage("--split needs a file to write; give --feol and --beol");
    if (!split_layer && !chip_path)
        chip_path = "-";
    const char *outputs[] = {chip_path, feol_path, beol_path};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (outputs[i] && strcmp(outputs[i], "-") == 0)
            output_refuse_terminal();
}

static GdsLayer *further_beol_layers(void) {
    GdsLayer *layers = NULL;
    foreach (text, beol_layers) {
        Word number = {*text, strcspn(*text, "/")};
        const char *datatype = (*text)[number.length] ? *text + number.length + 1 : "";
        GdsLayer layer = {gds_layer_number(number), gds_layer_number(word_of(datatype))};
        if (layer.number == NOT_FOUND || layer.datatype == NOT_FOUND)
            fail_usage("--beol-layer is '%s'; give a number and a datatype, as in 89/44", *text);
        arrput(layers, layer);
    }
    return layers;
}

static GdsLayer numbers_of(MaskLayer layer) {
    return (GdsLayer){layer.number, layer.datatype};
}

static LayerMap map_of_rules(const Lef *lef) {
    Arena arena = {0};
    Rules rules = rules_load(rules_name, &arena);
    LayerMap map = layer_map_new(rules_name, lef);
    foreach (layer, rules.stream_out)
        layer_map_add(&map, layer->shapes.name, numbers_of(layer->shapes), numbers_of(layer->names),
                      numbers_of(layer->marks));
    foreach (layer, rules.layers)
        layer_map_add(&map, layer->name, numbers_of(*layer), numbers_of(*layer),
                      numbers_of(*layer));
    rules_free(&rules);
    arena_free(&arena);
    return map;
}

int main(int argc, char **argv) {
    char **paths = tool_start(&TOOL, argc, argv);
    check_usage(paths);
    GdsLayer *more_beol = further_beol_layers();
    Lef lef;
    lef_read(&lef, lef_paths, arrlenu(lef_paths));
    LayerMap map = map_path ? layer_map_read(map_path, &lef) : map_of_rules(&lef);
    Sides sides = {0};
    if (split_layer)
        sides = sides_new(&map, split_layer_named(&lef, split_layer), more_beol);
    Input cells = gds_read_joined(gds_paths, arrlenu(gds_paths));
    Gds gds = gds_parse(cells.name, cells.bytes, cells.size);
    Input input = input_read(paths[0], ".def");
    Def def;
    def_read(&def, &input, &lef);
    Chip chip = chip_new(input.name, &def, &gds, &map);
    input_free(&input);

    if (!is_unchecked)
        chip_check_metal(&chip);
    if (chip_path)
        chip_write(output_open(chip_path), &chip, NULL);
    if (feol_path)
        chip_write_feol(output_open(feol_path), &chip, &sides);
    if (beol_path)
        chip_write(output_open(beol_path), &chip, &sides);
    output_commit();
    chip_free(&chip);
    def_free(&def);
    gds_free(&gds);
    input_free(&cells);
    sides_free(&sides);
    layer_map_free(&map);
    lef_free(&lef);
    arrfree(more_beol);
}
