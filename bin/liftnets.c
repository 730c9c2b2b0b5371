#include <math.h>

#include "base/output.h"
#include "cli/options.h"
#include "data/models.h"
#include "layout/clock_nets.h"
#include "split/cut/liberty_supplies.h"
#include "split/defend/defence.h"
#include "split/defend/lift_cost.h"

static const char **lef_paths, **liberty_paths;
static const char *split_layer, *nets_path, *keep_path, *model_path, *cost_path, *output = "-";
static int method;
static double via_percent = NAN, wire_percent = 5, delay_percent = 2;
static uint64_t seed = 1;

static const Option OPTIONS[] = {
    {"lef", "FILE", "technology or cell LEF", .paths = &lef_paths, .required = true},
    {"lib", "FILE", "Liberty library, for clock pins and delays", .paths = &liberty_paths},
    {"split", "LAYER",
     "highest routing layer that the foundry gets: its name, or its number from 1",
     .text = &split_layer, .required = true},
    {"nets", "FILE", "hide the nets listed here", .path = &nets_path},
    {"vias", "PERCENT", "hide what this many more vias allow", .real = &via_percent, .most = 1000},
    {"wire", "PERCENT", "with --vias, add no more wire than this", .real = &wire_percent,
     .most = 1000},
    {"delay", "PERCENT", "lengthen the critical path by no more than this", .real = &delay_percent,
     .most = 1000},
    {"keep", "FILE", "leave the nets listed here as they are", .path = &keep_path},
    {"method", "NAME", "how to hide; the last two are baselines", .choice = &method,
     .choices = DEFENCE_METHOD_NAMES},
    {"model", "FILE", "a model from nntrain that says what leaks, instead of the built-in one",
     .path = &model_path, .letter = 'm'},
    {"output", "FILE", "write the DEF here instead of stdout", .path = &output, .letter = 'o'},
    {"cost", "FILE", "write the cost here, as JSON", .path = &cost_path, .is_output = true},
    SEED_OPTION(&seed),
    {0}};

static const Tool TOOL = {.name = "liftnets",
                          .summary = "Reroute a layout so that a foundry recovers less of it.",
                          .operands = "DEF",
                          .writes = "the rerouted DEF",
                          .options = OPTIONS};

static void lock_nets(Router *router, const Def *def, const Technology *technology) {
    bool *is_clock = clock_nets_find(def, &technology->lef, &technology->liberty);
    NetList list = keep_path ? spreadsheet_read(keep_path) : (NetList){0};
    long *lines = keep_path ? net_list_lines(&list, def) : NULL;
    for (int32_t net = 0; net < LENGTH(def->nets); net++)
        if (is_clock[net] || (lines && lines[net]))
            router_lock(router, net, is_clock[net] ? "a clock" : "listed by --keep");
    free(lines);
    spreadsheet_free(&list);
    free(is_clock);
}

static LiftCost reroute(const Technology *technology, Router *router, const Input *input) {
    PathTiming timing = path_timing_new(router, &technology->liberty);
    Defence defence = {
        .technology = technology,
        .router = router,
        .timing = &timing,
        .method = (DefenceMethod)method,
        .model = model_open(model_path ? model_path : BUILT_IN_MODEL),
        .random = random_fork(random_from_secret(input->bytes, input->size), seed),
        .nets = nets_path ? spreadsheet_read(nets_path) : (NetList){0},
        .via_percent = via_percent,
        .wire_percent = wire_percent,
        .delay_percent = delay_percent,
    };
    defend(&defence);
    LiftCost cost = lift_cost_of(router, &timing);
    spreadsheet_free(&defence.nets);
    model_free(defence.model);
    path_timing_free(&timing);
    return cost;
}

int main(int argc, char **argv) {
    char **paths = tool_start(&TOOL, argc, argv);
    if (paths[1])
        fail_usage("'%s' is a second design; give one DEF, and --lef before each LEF", paths[1]);
    if (!nets_path && isnan(via_percent))
        fail_usage("nothing is to be hidden; give --nets, --vias or both");
    if (isnan(via_percent))
        options_refuse("without --vias", "wire", "model");
    if (!liberty_paths)
        options_refuse("without --lib", "delay");
    Technology technology = {0};
    lef_read(&technology.lef, lef_paths, arrlenu(lef_paths));
    liberty_read(&technology.liberty, liberty_paths, arrlenu(liberty_paths));
    technology.split = split_layer_named(&technology.lef, split_layer);
    Input input = input_read(paths[0], ".def");
    Def def;
    def_read(&def, &input, &technology.lef);
    liberty_mark_supplies(&technology.liberty, &technology.lef, &def);

    Router *router = router_new(&def, &technology.lef, technology.split);
    lock_nets(router, &def, &technology);
    LiftCost cost = reroute(&technology, router, &input);
    router_write(router, output_open(output), &input);
    if (cost_path)
        lift_cost_write(&cost, output_open(cost_path));
    output_commit();
    lift_cost_note(&cost);
    router_free(router);
    def_free(&def);
    input_free(&input);
    liberty_free(&technology.liberty);
    lef_free(&technology.lef);
    return 0;
}
