#include "cli/options.h"
#include "record/report.h"
#include "split/cut/def_nets.h"
#include "split/eval/net_groups.h"
#include "split/eval/net_selection.h"
#include "split/eval/origin.h"

enum { BY_NET, BY_MODULE, BY_ROLE };
static const char *const GROUPINGS[] = {"net", "module", "role", NULL};

static const char **lef_paths, *def_path;
static int top, grouping = BY_NET, depth = 1, role = NONE;
static bool json;
static NetSelection selection;

static const Option OPTIONS[] = {
    {"def", "FILE", "the layout, for a stream that names no nets", .path = &def_path},
    {"lef", "FILE", "technology or cell LEF of that layout", .paths = &lef_paths},
    {"by", "WHAT", "print a row for each of these", .choice = &grouping, .choices = GROUPINGS},
    {"depth", "N", "levels of the hierarchy that tell modules apart", .integer = &depth, .least = 1,
     .most = 100},
    {"role", "ROLE", "count only the nets that have this role", .choice = &role,
     .choices = NET_ROLE_NAMES},
    {"top", "N", "only the first N rows of each design", .integer = &top, .least = 1, .most = 1e9},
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

static int32_t net_of(const Attack *attack, const NetResult *result) {
    return attack->key.fragments[attack->design.pins[result->driver].fragment].net;
}

static Span first_rows(int32_t rows) {
    return (Span){0, top ? MIN(top, rows) : rows};
}

static void report_pins(Report *report, const NetResult *pins) {
    int32_t exposed = net_exposed_pins(pins), all = exposed + pins->missed;
    report_count(report, "uncut", "uncut", pins->uncut);
    report_count(report, "recovered", "recovered", pins->recovered);
    report_count(report, "missed", "missed", pins->missed);
    report_real(report, "confidence", "confidence", percent(pins->confidence, pins->recovered));
    report_count(report, "sink_pins", NULL, all);
    report_count(report, "exposed_pins", NULL, exposed);
    report_real(report, "exposed", "exposed", percent(exposed, all));
}

static void report_nets(Report *report, const Attack *attack, const NetResult *nets,
                        const NetRole *roles, const char *const *names) {
    const Design *design = &attack->design;
    Arena arena = {0};
    Span shown = first_rows(LENGTH(nets));
    foreach (result, nets, shown) {
        const Pin *driver = &design->pins[result->driver];
        int32_t net = net_of(attack, result);
        report_start_attack(report, attack);
        if (names[net])
            report_text(report, "net", "net", names[net]);
        report_text(report, "driver", "driver", pin_name(design, driver, &arena));
        report_pins(report, result);
        report_text(report, "role", "role", NET_ROLE_NAMES[roles[net]]);
        report_text(report, "module", NULL, net_module(design, driver, names[net], depth, &arena));
    }
    arena_free(&arena);
}

static void report_groups(Report *report, const Attack *attack, const NetResult *nets,
                          const NetRole *roles, const char *const *net_names) {
    const Design *design = &attack->design;
    Arena arena = {0};
    const char **names = NULL;
    foreach (net, nets)
        arrput(names, grouping == BY_ROLE
                          ? NET_ROLE_NAMES[roles[net_of(attack, net)]]
                          : net_module(design, &design->pins[net->driver],
                                       net_names[net_of(attack, net)], depth, &arena));
    NetGroup *groups = net_groups(nets, names);
    Span shown = first_rows(LENGTH(groups));
    foreach (group, groups, shown) {
        report_start_attack(report, attack);
        report_text(report, GROUPINGS[grouping], GROUPINGS[grouping], group->name);
        report_count(report, "nets", "nets", group->nets);
        report_pins(report, &group->sum);
    }
    arrfree(groups);
    arrfree(names);
    arena_free(&arena);
}

static void report_design(Report *report, const Attack *attack) {
    NetRole *roles = net_roles(attack);
    NetResult *all = net_results(attack), *nets = NULL;
    foreach (net, all)
        if (role == NONE || roles[net_of(attack, net)] == (NetRole)role)
            arrput(nets, *net);
    const char **names = NEW(const char *, arrlenu(attack->design.fragments));
    foreach (net, attack->key.nets)
        if (net->net != NONE)
            names[net->net] = net->name;
    (grouping == BY_NET ? report_nets : report_groups)(report, attack, nets, roles, names);
    free(names);
    arrfree(nets);
    arrfree(all);
    free(roles);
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
        report_design(&report, &attack);
    }
    reader_close(stream.reader);
    if (report.rows)
        report_print(&report, json);
    def_free(&def);
    lef_free(&lef);
    net_selection_free(&selection);
    return 0;
}
