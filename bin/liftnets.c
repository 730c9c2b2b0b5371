#include "base/output.h"
#include "cli/options.h"
#include "layout/clock_nets.h"
#include "record/report.h"
#include "split/cut/extract.h"
#include "split/cut/liberty_supplies.h"
#include "split/defend/plain_lifting.h"

static const char **lef_paths, **liberty_paths;
static const char *split_layer, *nets_path, *keep_path, *output = "-";
static double via_percent = -1, wire_percent = 5;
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
    {"keep", "FILE", "leave the nets listed here as they are", .path = &keep_path},
    {"output", "FILE", "write the DEF here instead of stdout", .path = &output, .letter = 'o'},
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

static void lift_listed(Router *router, const Def *def) {
    NetList list = spreadsheet_read(nets_path);
    long *lines = net_list_lines(&list, def);
    for (int32_t net = 0; net < LENGTH(def->nets); net++) {
        if (!lines[net])
            continue;
        if (router_lock_reason(router, net))
            fail_at(list.file, lines[net], "net '%s' cannot be lifted: it is %s; leave it out",
                    def->nets[net].name, router_lock_reason(router, net));
        RouteStatus status = lift_whole_net(router, net);
        if (status != ROUTE_DONE)
            fail_at(list.file, lines[net],
                    "net '%s' cannot be lifted: %s; leave it out, or split lower",
                    def->nets[net].name, route_status_text(status));
        router_lock(router, net, "lifted");
    }
    free(lines);
    spreadsheet_free(&list);
}

static void lift_within_budget(Router *router, int32_t split) {
    WiringCost whole = router_original_cost(router), added = router_added_cost(router);
    WiringCost budget = {(int64_t)((double)whole.vias * via_percent / 100),
                         (int64_t)((double)whole.wire * wire_percent / 100)};
    if (added.vias > budget.vias || added.wire > budget.wire)
        fail("the listed nets take %.1f%% more vias and %.1f%% more wire; raise --vias or --wire",
             percent((double)added.vias, (double)whole.vias),
             percent((double)added.wire, (double)whole.wire));
    lift_at_random(router, split, budget, random_from_seed(seed));
}

static void tell_cost(const Router *router, const Def *def) {
    WiringCost whole = router_original_cost(router), added = router_added_cost(router);
    int32_t changed = 0;
    for (int32_t net = 0; net < LENGTH(def->nets); net++)
        changed += router_has_changed(router, net);
    note("%s: %d nets are rerouted; vias %+.1f%%, wire %+.1f%%", def->name, changed,
         percent((double)added.vias, (double)whole.vias),
         percent((double)added.wire, (double)whole.wire));
}

int main(int argc, char **argv) {
    char **paths = tool_start(&TOOL, argc, argv);
    if (paths[1])
        fail_usage("'%s' is a second design; give one DEF, and --lef before each LEF", paths[1]);
    if (!nets_path && via_percent < 0)
        fail_usage("nothing is to be hidden; give --nets, --vias or both");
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
    if (nets_path)
        lift_listed(router, &def);
    if (via_percent >= 0)
        lift_within_budget(router, technology.split);
    router_write(router, output_open(output), &input);
    output_commit();
    tell_cost(router, &def);
    router_free(router);
    def_free(&def);
    input_free(&input);
    liberty_free(&technology.liberty);
    lef_free(&technology.lef);
    return 0;
}
