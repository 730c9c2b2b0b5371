#include "cli/options.h"
#include "eda/simulator.h"
#include "split/eval/net_selection.h"
#include "split/eval/simulation.h"

static bool json;
static int patterns = DEFAULT_PATTERNS;
static uint64_t seed = 1;
static NetSelection selection;

static const Tool TOOL = {
    "evalfunc",
    "Simulate the recovered netlist beside the true one: Hamming distance and output error rate.",
    .reads = "choices from netmatch, with the answer key",
    .writes = "a row of figures for each design; rates are percent",
    .options =
        (const Option[]){
            {"json", .help = "print one JSON object a line instead of a table", .flag = &json},
            {"patterns", "N", "how many random input patterns to apply", .integer = &patterns,
             .least = 1, .most = 1 << 30},
            SEED_OPTION(&seed),
            NET_SELECTION_OPTIONS(selection),
            {0},
        },
};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    AttackStream stream = {reader_open("-"), .needs = PART_KEY | PART_CHOICES};
    Attack attack = {0};
    Report report = {0};
    while (attack_next(&stream, &attack)) {
        net_selection_apply(&selection, &attack);
        evaluate_function(&attack, patterns, seed, &report);
    }
    reader_close(stream.reader);
    report_print(&report, json);
    net_selection_free(&selection);
    return 0;
}
