#include "cli/options.h"
#include "record/report.h"
#include "split/cut/def_nets.h"
#include "split/eval/net_results.h"
#include "split/eval/net_selection.h"
#include "split/eval/origin.h"

static const char **lef_paths, *def_path;
static int top;
static bool json;
static NetSelection selection;

static const Option OPTIONS[] = {
    {"def", "FILE", "the layout, for a stream that names no nets", .path = &def_path},
    {"lef", "FILE", "technology or cell LEF of that layout", .paths = &lef_paths},
    {"top", "N", "only the first N nets of each design", .integer = &top, .least = 1, .most = 1e9},
    {"json", .help = "print one JSON object a line instead of a table", .flag = &json},
    NET_SELECTION_OPTIONS(selection),
    {0},
};

static const Tool TOOL = {"evalnets", "Rank a split layout's nets by how much of them is exposed.",
                          .reads = "choices from netmatch, with the answer key",
                          .writes = "a row for each net, the most exposed first", OPTIONS};

static const char *pin_name(const Design *design, const Pin *pin, Arena *arena) {
    if (pin->cell == NONE)
        return arena_format(arena, "PIN/%s", pin->port_name);
    return arena_format(arena, "%s/%s", design->cells[pin->cell].name,
                        design->terminals[pin->terminal].name);
}

static void report_net(Report *report, const Attack *attack, const NetResult *net, const char *name,
                       const char *driver) {
    report_start_attack(report, attack);
    if (name)
        report_text(report, "net", "net", name);
    report_text(report, "driver", "driver", driver);
    report_count(report, "uncut", "uncut", net->uncut);
    report_count(report, "recovered", "recovered", net->recovered);
    report_count(report, "missed", "missed", net->missed);
    report_real(report, "confidence", "confidence", percent(net->confidence, net->recovered));
}

static void report_nets(Report *report, const Attack *attack) {
    const Design *design = &attack->design;
    const char **names = NEW(const char *, arrlenu(design->fragments));
    foreach (net, attack->key.nets)
        if (net->net != NONE)
            names[net->net] = net->name;
    NetResult *nets = net_results(attack);
    Arena arena = {0};
    Span shown = {0, top ? MIN(top, LENGTH(nets)) : LENGTH(nets)};
    foreach (net, nets, shown) {
        const Pin *driver = &design->pins[net->driver];
        report_net(report, attack, net, names[attack->key.fragments[driver->fragment].net],
                   pin_name(design, driver, &arena));
    }
    arena_free(&arena);
    arrfree(nets);
    free(names);
}

static void name_nets(Attack *attack, const Def *def, const Lef *lef) {
    const Design *design = &attack->design;
    int32_t *def_nets = def_nets_of_pins(def, lef, design);
    Arena arena = {0};
    NetResult *nets = net_results(attack);
    foreach (net, nets)
        if (def_nets[net->driver] == NOT_FOUND || strcmp(def->name, design->name) != 0)
            fail("%s: it has no pin %s of a design '%s'; give the DEF that layout2frag read",
                 def_path, pin_name(design, &design->pins[net->driver], &arena), design->name);
    arrfree(nets);
    free(def_nets);
    answer_key_name_nets(&attack->key, design, def, lef);
}

int main(int argc, char **argv) {
    tool_start(&TOOL, argc, argv);
    if (!def_path != !lef_paths)
        fail_usage("--def and --lef go together; give both or neither");
    Lef lef = {0};
    Def def = {0};
    if (def_path) {
        lef_read(&lef, lef_paths, arrlenu(lef_paths));
        Input input = input_read(def_path, ".def");
        def_read(&def, &input, &lef);
        input_free(&input);
    }
    AttackStream stream = {reader_open("-"), .needs = PART_KEY | PART_CHOICES};
    Attack attack = {0};
    Report report = {0};
    while (attack_next(&stream, &attack)) {
        if (def_path)
            name_nets(&attack, &def, &lef);
        net_selection_apply(&selection, &attack);
        report_nets(&report, &attack);
    }
    reader_close(stream.reader);
    if (report.rows)
        report_print(&report, json);
    def_free(&def);
    lef_free(&lef);
    net_selection_free(&selection);
    return 0;
}
