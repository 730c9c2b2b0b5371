#include "base/output.h"
#include "captive/export/swap.h"
#include "cli/options.h"
#include "data/rule_presets.h"
#include "eda/def/def_write.h"

static const char *rules_name, *output = "-";
static const char **lef_paths;
static uint64_t seed = 1;

static const Option OPTIONS[] = {
    {"rules", "RULES", "a rule file, or one of " RULE_PRESET_NAMES, .path = &rules_name,
     .required = true},
    {"lef", "FILE", "the technology, and the cells with their variants", .paths = &lef_paths,
     .required = true},
    {"output", "FILE", "write the DEF here instead of stdout", .path = &output, .letter = 'o'},
    SEED_OPTION(&seed),
    {0},
};

static const Tool TOOL = {"swapcells", "Put hardened variants in place of a routed design's cells.",
                          "DEF", .writes = "the DEF with variants", OPTIONS};

int main(int argc, char **argv) {
    char **paths = tool_start(&TOOL, argc, argv);
    if (paths[1])
        fail_usage("'%s' is a second design; give one DEF, and --lef before each LEF", paths[1]);
    Arena arena = {0};
    Rules rules = rules_load(rules_name, &arena);
    Lef lef;
    lef_read(&lef, lef_paths, arrlenu(lef_paths));
    Input input = input_read(paths[0], ".def");
    Def def;
    def_read(&def, &input, &lef);

    SwapTally tally = swap_variants(&def, &lef, &rules, random_from_seed(seed));
    int32_t total = LENGTH(def.components), covered = tally.swapped + tally.hardened_before;
    if (tally.without_variant == total)
        fail("no placed cell of %s has a variant NAME__vN in the LEF; ask advgen for variants, and "
             "give the LEF that cell2lib wrote",
             input.name);
    def_write_edited(output_open(output), &input, &def, &lef, NULL);
    output_commit();
    note("%d of %d instances (%.1f%%) are variants; %d have none that fits, %d have none at all",
         covered, total, 100.0 * covered / total, tally.clashing, tally.without_variant);
    def_free(&def);
    input_free(&input);
    lef_free(&lef);
    rules_free(&rules);
    arena_free(&arena);
}
