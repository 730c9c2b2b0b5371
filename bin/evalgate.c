#include "base/array.h"
#include "base/output.h"
#include "captive/recognise/gate_tally.h"
#include "cli/options.h"

int main(int argc, char **argv) {
    bool json = false;
    const Option options[] = {
        {"json", NULL, "print one JSON object for each model", .flag = &json},
        {0},
    };
    const Tool tool = {
        .name = "evalgate",
        .summary = "Tell how often a recogniser named the right gate.",
        .reads = "images scored by nnscore",
        .writes = "the accuracy, by class too, and the confusion matrix",
        .options = options,
    };
    tool_start(&tool, argc, argv);
    Arena arena = {0};
    Reader *reader = reader_open("-");
    GateTally *tallies = gate_tallies_read(reader, &arena);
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
