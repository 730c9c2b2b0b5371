#include "base/array.h"
#include "base/output.h"
#include "captive/recognise/gate_tally.h"
#include "cli/options.h"

int main(int argc, char **argv) {
    bool json = false;
    int patterns = DEFAULT_PATTERNS;
    uint64_t seed = 1;
    const Option options[] = {
        {"json", NULL, "print one JSON object for each model and design", .flag = &json},
        {"patterns", "N", "random input patterns for a design's misnamed netlist",
         .integer = &patterns, .least = 1, .most = 1 << 30},
        SEED_OPTION(&seed),
        {0},
    };
    const Tool tool = {
        .name = "evalgate",
        .summary = "Measure the accuracy of a gate recogniser.",
        .reads = "images scored by nnscore",
        .writes = "the accuracy, by class too, and the confusion matrix",
        .options = options,
    };
    tool_start(&tool, argc, argv);
    Arena arena = {0};
    Reader *reader = reader_open("-");
    GateTally *tallies = gate_tallies_read(reader, patterns, random_from_seed(seed), &arena);
    FILE *file = output_open("-");
    foreach (tally, tallies) {
        if (!json && tally > tallies)
            fputc('\n', file);
        (json ? gate_tally_print_json : gate_tally_print)(file, tally);
    }
    output_commit();
    gate_tallies_free(tallies);
    reader_close(reader);
    arena_free(&arena);
    return 0;
}
