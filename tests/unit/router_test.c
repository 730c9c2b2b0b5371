// The router on an example design. Tests run from the top of the tree.
#include "unit.h"

#include <math.h>

#include "layout/antenna.h"
#include "layout/change.h"
#include "layout/net_metal.h"
#include "layout/path_timing.h"

enum { METAL3 = 2, METAL4, SPLIT = METAL3 };

static Lef lef;
static Input input;
static Def def;
static Router *router;

static int load(void **state __attribute__((unused))) {
    lef_read(&lef, (const char *[]){"examples/library/demo.lef"}, 1);
    input = input_read("examples/designs/uart.def.gz", ".def");
    def_read(&def, &input, &lef);
    router = router_new(&def, &lef, SPLIT);
    return 0;
}

static int unload(void **state __attribute__((unused))) {
    router_free(router);
    def_free(&def);
    input_free(&input);
    lef_free(&lef);
    return 0;
}

// After the LEF has been given other rules.
static void start_again(void) {
    router_free(router);
    router = router_new(&def, &lef, SPLIT);
}

static LefLayer *metal(int32_t level) {
    return &lef.layers[lef.routing[level]];
}

static int32_t lef_nm(int32_t length) {
    return length * (LEF_UNITS / 1000);
}

// Those that the whole design has now, by the LEF as it is now, and that `known`, a result of this,
// does not.
static Violation *violations_besides(const Violation *known) {
    LayoutDb db = layout_db_new(&def, &lef, ALL_SHAPES, ALL_LAYERS);
    for (int32_t net = 0; net < LENGTH(def.nets); net++)
        if (router_has_changed(router, net))
            layout_db_set_wiring(&db, router_wiring(router, net));
    Drc drc = drc_new(&db);
    Violation *found = NULL;
    drc_check_design(&drc, &found);
    drc_free(&drc);
    layout_db_free(&db);
    violations_forgive(found, known);
    return found;
}

static int32_t count_besides(const Violation *known) {
    Violation *found = violations_besides(known);
    int32_t count = LENGTH(found);
    arrfree(found);
    return count;
}

static int32_t feol_pieces(int32_t net) {
    return net_pieces_up_to(router_layout(router), router_wiring(router, net), SPLIT);
}

static RerouteResult reroute(int32_t net, Reroute request,
                             void (*choose)(const RouteTree *tree, int32_t **rips)) {
    RouteTree tree = router_tree(router, net);
    request.tree = &tree;
    choose(&tree, &request.rips);
    RerouteResult result = router_reroute(router, &request);
    arrfree(request.rips);
    route_tree_free(&tree);
    return result;
}

static void last_branch(const RouteTree *tree, int32_t **rips) {
    if (tree->terminals)
        route_tree_branch(tree, arrlast(tree->terminals).node, rips);
}

static void all_beol(const RouteTree *tree, int32_t **rips) {
    route_tree_above(tree, SPLIT, rips);
}

static RerouteResult lift(int32_t net) {
    return reroute(net, (Reroute){.is_lifted = true}, route_tree_all);
}

// Returns how many it could.
static int32_t lift_every(int32_t step) {
    int32_t lifted = 0;
    for (int32_t net = 0; net < LENGTH(def.nets); net += step)
        lifted += lift(net).status == ROUTE_DONE;
    return lifted;
}

static int32_t terminal_count(int32_t net) {
    RouteTree tree = router_tree(router, net);
    int32_t count = LENGTH(tree.terminals);
    route_tree_free(&tree);
    return count;
}

// Of two pins, and wholly in the FEOL.
static bool is_plain(int32_t net) {
    return !router_lock_reason(router, net) && terminal_count(net) == 2 && feol_pieces(net) == 1;
}

static Input written(void) {
    Input text = {"written"};
    FILE *file = open_memstream(&text.bytes, &text.size);
    router_write(router, file, &input);
    fclose(file);
    return text;
}

TEST(a_tree_holds_all_of_its_net_and_hangs_from_the_driver) {
    for (int32_t net = 0; net < LENGTH(def.nets); net++) {
        if (router_lock_reason(router, net))
            continue;
        RouteTree tree = router_tree(router, net);
        DefWiring whole = route_tree_without(&tree, NULL),
                  given = wiring_copy(router_wiring(router, net));
        wiring_merge_wires(&given);
        assert_int_equal(tree.nodes->terminals, LENGTH(tree.terminals));
        assert_int_equal(wiring_cost(&whole).vias, wiring_cost(&given).vias);
        assert_int_equal(wiring_cost(&whole).wire, wiring_cost(&given).wire);
        foreach (sink, tree.terminals, SPAN_SINCE(tree.terminals, 1))
            assert_true(
                sink->component == NOT_FOUND ||
                lef.macros[def.components[sink->component].macro].pins[sink->pin].direction !=
                    PIN_OUTPUT);
        wiring_free(&given);
        wiring_free(&whole);
        route_tree_free(&tree);
    }
}

TEST(a_lifted_net_has_each_pin_alone_in_the_feol_and_breaks_no_rule) {
    Violation *known = violations_besides(NULL);
    int32_t lifted = 0;
    for (int32_t net = 0; net < LENGTH(def.nets); net += 6)
        if (lift(net).status == ROUTE_DONE) {
            assert_int_equal(feol_pieces(net), terminal_count(net));
            lifted++;
        }
    assert_in_range(lifted, 45, 61);
    assert_int_equal(count_besides(known), 0);
    arrfree(known);
}

TEST(a_lifted_branch_cuts_a_net_once_and_its_cost_is_what_the_file_gains) {
    WiringCost sum = router_original_cost(router);
    int32_t cut = 0;
    for (int32_t net = 0; net < LENGTH(def.nets); net += 3) {
        if (router_lock_reason(router, net) || feol_pieces(net) > 1)
            continue;
        RerouteResult result = reroute(net, (Reroute){.is_lifted = true}, last_branch);
        assert_int_equal(feol_pieces(net), 1 + (result.status == ROUTE_DONE));
        cut += result.status == ROUTE_DONE;
        sum = (WiringCost){sum.vias + result.added.vias, sum.wire + result.added.wire};
    }
    assert_true(cut > 40);
    Input text = written();
    Def again;
    def_read(&again, &text, &lef);
    Router *reader = router_new(&again, &lef, SPLIT);
    assert_int_equal(router_original_cost(reader).vias, sum.vias);
    assert_int_equal(router_original_cost(reader).wire, sum.wire);
    router_free(reader);
    def_free(&again);
    free(text.bytes);
}

TEST(trials_that_are_undone_leave_no_trace) {
    lift_every(40);
    Input before = written();
    int32_t mark = router_mark(router);
    lift_every(7);
    Input tried = written();
    router_undo(router, mark);
    Input after = written();
    assert_string_equal(after.bytes, before.bytes);
    lift_every(7);
    Input again = written();
    assert_string_equal(again.bytes, tried.bytes);
    router_undo(router, 0);
    Input original = written();
    assert_string_equal(original.bytes, input.bytes);
    assert_true(router_added_cost(router).vias == 0 && router_added_cost(router).wire == 0);
    Input *texts[] = {&before, &tried, &after, &again, &original};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]->bytes);
}

static bool has_virtual_pin(int32_t net, Point at) {
    foreach (via, router_wiring(router, net)->vias)
        if (def.via_kinds[via->kind].bottom == SPLIT && points_equal(via->at, at))
            return true;
    return false;
}

static double round_a_corner(void *context, const PinSite *site) {
    int32_t least = *(const int32_t *)context;
    return site->has_other && (abs(site->at.x - site->other.x) < least ||
                               abs(site->at.y - site->other.y) < least)
               ? INFINITY
               : 0;
}

static void sink_via(const RouteTree *tree, int32_t **rips) {
    int32_t node = arrlast(tree->terminals).node;
    while (tree->nodes[tree->nodes[node].parent].level <= SPLIT)
        node = tree->nodes[node].parent;
    arrput(*rips, node);
}

TEST(virtual_pins_go_where_they_are_steered_and_stay_until_they_are_moved) {
    int32_t pitch = router_pitch(router, SPLIT), apart = 2 * pitch, steered = 0, moved = 0;
    for (int32_t net = 0; net < LENGTH(def.nets); net += 3) {
        Reroute request = {.is_lifted = true, .pin_cost = round_a_corner, .context = &apart};
        if (!is_plain(net))
            continue;
        RerouteResult first = reroute(net, request, last_branch);
        if (first.status != ROUTE_DONE)
            continue;
        steered++;
        Point driver = first.pins[DRIVER_END], sink = first.pins[SINK_END];
        assert_true(abs(driver.x - sink.x) >= apart && abs(driver.y - sink.y) >= apart);
        reroute(net, (Reroute){.is_lifted = true, .jog_cost = 1}, all_beol);
        assert_true(has_virtual_pin(net, driver) && has_virtual_pin(net, sink));
        request = (Reroute){.is_lifted = true};
        request.wishes[SINK_END] = (PinWish){{sink.x - 4 * pitch, sink.y}, 2 * pitch};
        RerouteResult second = reroute(net, request, sink_via);
        if (second.status != ROUTE_DONE)
            continue;
        moved++;
        assert_true(points_distance(second.pins[SINK_END], request.wishes[SINK_END].at) <=
                    2 * pitch);
        assert_true(has_virtual_pin(net, second.pins[SINK_END]) && has_virtual_pin(net, driver));
        assert_false(has_virtual_pin(net, sink));
    }
    assert_true(steered > 20 && moved > 10);
}

TEST(a_neighbour_gives_way_unless_it_is_locked) {
    Violation *known = violations_besides(NULL);
    int32_t rescued = 0;
    for (int32_t net = 0; net < LENGTH(def.nets); net += 5)
        router_lock(router, net, "locked");
    for (int32_t net = 0; net < LENGTH(def.nets) && rescued < 3; net++) {
        int32_t mark = router_mark(router);
        Reroute request = {.is_lifted = true, .may_rip_neighbours = true};
        RouteTree tree = router_tree(router, net);
        if (is_plain(net)) { // with a wish so narrow that the place is often taken
            Point at = tree.nodes[arrlast(tree.terminals).node].at;
            request.wishes[SINK_END] = (PinWish){{at.x + 3 * router_pitch(router, SPLIT), at.y},
                                                 router_pitch(router, SPLIT)};
            rescued += reroute(net, request, route_tree_all).status == ROUTE_DONE &&
                       router_mark(router) > mark + 1;
        }
        route_tree_free(&tree);
    }
    assert_int_equal(rescued, 3);
    for (int32_t net = 0; net < LENGTH(def.nets); net += 5)
        assert_false(router_has_changed(router, net));
    assert_int_equal(count_besides(known), 0);
    arrfree(known);
}

// The rule must matter: what is routed without it breaks it.
static void assert_is_kept(void (*add_rule)(void)) {
    lift_every(6);
    add_rule();
    Violation *careless = violations_besides(NULL);
    start_again();
    Violation *known = violations_besides(NULL);
    violations_forgive(careless, known);
    assert_true(LENGTH(careless) > 0);
    assert_true(lift_every(6) > 25);
    assert_int_equal(count_besides(known), 0);
    arrfree(known);
    arrfree(careless);
}

static void add_line_ends(void) {
    arrput(metal(METAL4)->rules.line_ends, ((LefLineEnd){lef_nm(400), lef_nm(250), lef_nm(50)}));
}

static void add_range(void) {
    arrput(metal(METAL4)->rules.wide_spacings,
           ((LefWideSpacing){lef_nm(190), lef_nm(210), ANY_RUN_LENGTH, lef_nm(200)}));
}

static void add_area(void) {
    metal(METAL3)->rules.area = 0.12;
}

TEST(ends_of_lines_keep_their_spacing) {
    assert_is_kept(add_line_ends);
}

TEST(spacing_by_range_is_kept) {
    assert_is_kept(add_range);
}

TEST(stacked_vias_get_their_least_area) {
    assert_is_kept(add_area);
}

// Of the nets that were within the limits, how many no longer are.
static int32_t antennas_broken(void) {
    DefWiring *original = wirings_of_design(&def);
    int32_t broken = 0;
    foreach (wiring, original) {
        const LayoutDb *db = router_layout(router);
        broken += antenna_load(db, wiring) <= 1 &&
                  antenna_load(db, router_wiring(router, wiring->net)) > 1;
        wiring_free(wiring);
    }
    arrfree(original);
    return broken;
}

TEST(no_antenna_rule_is_newly_broken) {
    lift_every(6);
    foreach (macro, lef.macros)
        foreach (pin, macro->pins)
            pin->gate_area = pin->direction == PIN_INPUT ? 0.1 : 0;
    metal(METAL4)->rules.antenna[ANTENNA_AREA].bare = 8;
    assert_true(antennas_broken() > 0);
    start_again();
    assert_true(lift_every(6) > 10);
    assert_int_equal(antennas_broken(), 0);
}

TEST(a_net_that_is_needed_gets_jumpers_against_its_antennas) {
    foreach (macro, lef.macros)
        foreach (pin, macro->pins)
            pin->gate_area = pin->direction == PIN_INPUT ? 0.1 : 0;
    metal(METAL4)->rules.antenna[ANTENNA_AREA].bare = 8;
    start_again();
    int32_t refused = 0, mended = 0;
    for (int32_t net = 0; net < LENGTH(def.nets); net += 6)
        if (lift(net).status == ROUTE_ANTENNA) {
            Reroute needed = {.is_lifted = true, .may_rip_neighbours = true};
            refused++;
            mended += reroute(net, needed, route_tree_all).status == ROUTE_DONE;
        }
    assert_true(refused > 0);
    assert_int_equal(mended, refused);
    assert_int_equal(antennas_broken(), 0);
}

static double critical_path(const Liberty *liberty) {
    PathTiming timing = path_timing_new(router, liberty);
    double critical = timing.critical;
    path_timing_free(&timing);
    return critical;
}

TEST(trials_within_their_slack_bound_the_critical_path) {
    static const double PERCENT = 1;
    Liberty liberty = {0};
    assert_true(isnan(critical_path(&liberty)));
    liberty_read(&liberty, (const char *[]){"examples/library/demo.lib"}, 1);
    metal(METAL4)->rules.edge_capacitance *= 10; // so that lifting is slow
    PathTiming timing = path_timing_new(router, &liberty);
    lift_every(2);
    assert_true(critical_path(&liberty) > timing.critical * (1 + PERCENT / 100));
    router_undo(router, 0);
    for (int32_t net = 0; net < LENGTH(def.nets); net += 2) {
        int32_t mark = router_mark(router);
        lift(net);
        if (!path_timing_allows(&timing, router_wiring(router, net), PERCENT))
            router_undo(router, mark);
    }
    assert_true(router_mark(router) > 60);
    assert_true(critical_path(&liberty) <= timing.critical * (1 + PERCENT / 100));
    path_timing_free(&timing);
    liberty_free(&liberty);
}

#define WITH_DESIGN(test) cmocka_unit_test_setup_teardown(test, load, unload)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_DESIGN(a_tree_holds_all_of_its_net_and_hangs_from_the_driver),
        WITH_DESIGN(a_lifted_net_has_each_pin_alone_in_the_feol_and_breaks_no_rule),
        WITH_DESIGN(a_lifted_branch_cuts_a_net_once_and_its_cost_is_what_the_file_gains),
        WITH_DESIGN(trials_that_are_undone_leave_no_trace),
        WITH_DESIGN(virtual_pins_go_where_they_are_steered_and_stay_until_they_are_moved),
        WITH_DESIGN(a_neighbour_gives_way_unless_it_is_locked),
        WITH_DESIGN(ends_of_lines_keep_their_spacing),
        WITH_DESIGN(spacing_by_range_is_kept),
        WITH_DESIGN(stacked_vias_get_their_least_area),
        WITH_DESIGN(no_antenna_rule_is_newly_broken),
        WITH_DESIGN(a_net_that_is_needed_gets_jumpers_against_its_antennas),
        WITH_DESIGN(trials_within_their_slack_bound_the_critical_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
