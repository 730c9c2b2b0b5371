#include "base/array.h"
#include "base/output.h"
#include "captive/export/swap.h"
#include "captive/library/rule_file.h"
#include "cli/options.h"
#include "data/rule_presets.h"
#include "eda/def/def_write.h"

static const char *rules_name, *output = "-";
static const char **lef_paths, **new_lef_paths;
static uint64_t seed = 1;

static const Option OPTIONS[] = {
    {"rules", "RULES", "a rule file, or one of " RULE_PRESET_NAMES, .path = &rules_name,
     .required = true},
    {"lef", "FILE", "the technology, and the cells with their variants", .paths = &lef_paths,
     .required = true},
    {"new-lef", "FILE", "the redrawn cells; reconnect their pins instead of placing variants",
     .paths = &new_lef_paths},
    {"output", "FILE", "write the DEF here instead of stdout", .path = &output, .letter = 'o'},
    SEED_OPTION(&seed),
    {0},
};

static const Tool TOOL = {"swapcells", "Put hardened cells in place of a routed design's own.",
                          "DEF", .writes = "the DEF for the new cells", OPTIONS};

static void put_variants(const Input *input, Def *def, const Lef *lef, const Rules *rules) {
    SwapTally tally = swap_variants(def, lef, rules, random_from_seed(seed));
    int32_t total = LENGTH(def->components), covered = tally.swapped + tally.hardened_before;
    if (tally.without_variant == total)
        fail("no placed cell of %s has a variant NAME__vN in the LEF; ask advgen for variants, and "
             "give the LEF that cell2lib wrote",
             input->name);
    def_write_edited(output_open(output), input, def, lef, NULL);
    output_commit();
    note("%d of %d instances (%.1f%%) are variants; %d have none that fits, %d have none at all",
         covered, total, 100.0 * covered / total, tally.clashing, tally.without_variant);
}

// The old files follow the new ones, and give the technology and the cells that those lack.
static void put_redrawn(const Input *input, BoundDesign before, const Rules *rules) {
    APPEND_ALL(new_lef_paths, lef_paths);
    Lef lef;
    lef_read(&lef, new_lef_paths, arrlenu(new_lef_paths));
    foreach (macro, lef.macros) { // other pins are expected, but not another size
        const LefMacro *old = lef_macro(before.lef, macro->name);
        macro->is_ambiguous &= !old || !points_equal(old->size, macro->size);
    }
    Def def;
    def_read(&def, input, &lef);
    BoundDesign after = {&def, &lef};
    int32_t total = LENGTH(def.components), redrawn = count_redrawn(before, after, rules);
    if (!redrawn)
        fail("no cell of %s differs in the new LEF; give --lef the old library, and --new-lef the "
             "one that cell2lib wrote",
             input->name);
    ReconnectTally tally =
        reconnect(output_open(output), input, before, after, metal_layer(&lef, rules)->name);
    output_commit();
    note(
        "%d of %d instances (%.1f%%) have new metal; rerouted %d of %d nets, with %+.1f%% wire and "
        "%+.1f%% vias",
        redrawn, total, 100.0 * redrawn / total, tally.nets, LENGTH(def.nets),
        100.0 * (double)tally.added.wire / (double)MAX(1, tally.original.wire),
        100.0 * (double)tally.added.vias / (double)MAX(1, tally.original.vias));
    if (tally.clocks)
        note("%d of those nets are clocks; check their skew", tally.clocks);
    def_free(&def);
    lef_free(&lef);
}

int main(int argc, char **argv) {
    char **paths = tool_start(&TOOL, argc, argv);
    if (paths[1])
        fail_usage("'%s' is a second design; give one DEF, and --lef before each LEF", paths[1]);
    if (new_lef_paths)
        options_refuse("with --new-lef", "seed");
    Arena arena = {0};
    Rules rules = rules_load(rules_name, &arena);
    Lef lef;
    lef_read(&lef, lef_paths, arrlenu(lef_paths));
    Input input = input_read(paths[0], ".def");
    Def def;
    def_read(&def, &input, &lef);

    if (new_lef_paths)
        put_redrawn(&input, (BoundDesign){&def, &lef}, &rules);
    else
        put_variants(&input, &def, &lef, &rules);
    def_free(&def);
    input_free(&input);
    lef_free(&lef);
    rules_free(&rules);
    arena_free(&arena);
}
