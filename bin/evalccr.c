#include "cli/options.h"
#include "split/eval/connection_rate.h"
#include "split/eval/net_selection.h"

static bool json;
static HitRateOptions hit_options = {.top = 5, .hit_rate = 90};
static NetSelection selection;

static const Tool TOOL = {
    "evalccr",
    "Measure the correct connection rate (CCR): a lower bound on what a split layout leaks.",
    .reads = "choices from netmatch, with the answer key",
    .writes = "a row of figures for each design; rates are percent",
    .options =
        (const Option[]){
            {"json", .help = "print one JSON object a line instead of a table", .flag = &json},
            {"top", "K", "report how often the true source is among the first K candidates",
             .integer = &hit_options.top, .least = 1, .most = 1000000},
            {"hit-rate", "PERCENT", "report how many candidates include the true source this often",
             .real = &hit_options.hit_rate, .least = 0, .most = 100},
            NET_SELECTION_OPTIONS(selection),
            {0},
        },
};

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    AttackStream stream = {reader_open("-"), .needs = PART_KEY | PART_CANDIDATES | PART_CHOICES,
                           .drops_wiring = true};
    Attack attack = {0};
    Report report = {0};
    while (attack_next(&stream, &attack)) {
        net_selection_apply(&selection, &attack);
        evaluate_connections(&attack, hit_options, &report);
    }
    reader_close(stream.reader);
    report_print(&report, json);
    net_selection_free(&selection);
    return 0;
}
