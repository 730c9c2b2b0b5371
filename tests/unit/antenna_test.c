// Antenna ratios and Elmore delays, against figures worked out from the fixture's sizes. Net `link`
// is a wire of 1.3 by 0.1 µm from a driver to a gate of 0.126 µm², between pins of 0.1 by 0.6 µm.
#include "unit.h"

#include <math.h>

#include "layout/antenna.h"
#include "layout/net_delay.h"

enum { M1, CUT, M2, NM = 2 };

static const double GATE = 0.126, DIFFUSION = 0.4;

static Lef lef;
static Input input;
static Def def;
static LayoutDb db;
static DefWiring straight, bridged; // on m1 alone; and with 1 µm of it on m2

static DefWire wire(int32_t level, int32_t from, int32_t to) {
    return (DefWire){
        0, level, {from * NM, 500 * NM}, {to * NM, 500 * NM}, 100 * NM, {50 * NM, 50 * NM}};
}

static int load(void **state __attribute__((unused))) {
    lef_read(&lef, (const char *[]){"tests/fixtures/drc/tech.lef"}, 1);
    input = input_read("tests/fixtures/drc/clean.def", ".def");
    def_read(&def, &input, &lef);
    db = layout_db_new(&def, &lef, ALL_SHAPES, ALL_LAYERS);
    int32_t via = def_via_kind(&def, &lef, lef.vias);
    arrput(straight.wires, wire(0, 850, 2150));
    arrput(bridged.wires, wire(1, 850, 1850));
    arrput(bridged.wires, wire(0, 1850, 2150));
    arrput(bridged.vias, ((DefVia){0, via, {850 * NM, 500 * NM}}));
    arrput(bridged.vias, ((DefVia){0, via, {1850 * NM, 500 * NM}}));
    return 0;
}

static int unload(void **state __attribute__((unused))) {
    wiring_free(&straight);
    wiring_free(&bridged);
    layout_db_free(&db);
    def_free(&def);
    input_free(&input);
    lef_free(&lef);
    return 0;
}

static void assert_near(double found, double expected) {
    if (fabs(found - expected) > 1e-9 * expected)
        print_error("found %g, expected %g\n", found, expected);
    assert_true(fabs(found - expected) <= 1e-9 * expected);
}

// The gate's part of m1 when the bridge is not there yet: its pin, and wire and pad out to 1.77 µm.
static const double STUB_AREA = 0.06 + 0.33 * 0.1;

TEST(a_limit_for_bare_gates_holds_only_until_diffusion_is_joined) {
    lef.layers[M1].rules.antenna[ANTENNA_AREA].bare = 0.5;
    assert_near(antenna_load(&db, &bridged), STUB_AREA / GATE / 0.5);
    assert_true(antenna_load(&db, &straight) < 0.1);
    assert_true(antenna_is_worse(&db, &straight, &bridged));
    assert_false(antenna_is_worse(&db, &bridged, &bridged)); // broken, but no more than it was
    assert_false(antenna_is_worse(&db, &bridged, &straight));
}

TEST(the_sides_are_held_against_a_limit_that_grows_with_the_diffusion) {
    double perimeter = 2 * 1.4 + 2 * 0.6 + 4 * 0.25;
    double limit = 400 + (11600 - 400) * (DIFFUSION - 0.0125) / (22.5 - 0.0125);
    assert_near(antenna_load(&db, &straight), perimeter * 0.13 / GATE / limit);
    lef.layers[M1].rules.gate_plus_diffusion = 2;
    assert_near(antenna_load(&db, &straight), perimeter * 0.13 / (GATE + 2 * DIFFUSION) / limit);
}

TEST(cumulative_ratios_add_up_the_metals_and_cuts_count_apart) {
    arrput(lef.layers[M2].rules.antenna[ANTENNA_CUMULATIVE_AREA].with_diffusion,
           ((AntennaPoint){0, 2}));
    double bridge = 1.1 * 0.1 + 2 * 0.1 * 0.06;
    assert_near(antenna_load(&db, &bridged), (STUB_AREA + bridge) / GATE / 2);
    lef.layers[CUT].rules.antenna[ANTENNA_AREA].bare = 0.01;
    assert_near(antenna_load(&db, &bridged), 0.1 * 0.1 / GATE / 0.01);
}

TEST(a_wire_with_no_load_delays_by_half_its_resistance_times_its_capacitance) {
    double kilohms = 0.38 * 13 / 1000, femtofarads = (7.7e-05 * 0.1 + 2 * 2.7e-05) * 1.3 * 1000;
    assert_near(net_delay(&db, &(Liberty){0}, &straight), kilohms * femtofarads / 2);
    double stub = femtofarads * 3 / 13; // behind two vias of 5 ohms; m2 has no figures
    assert_near(net_delay(&db, &(Liberty){0}, &bridged), (0.010 + kilohms * 3 / 13 / 2) * stub);
}

#define WITH_DESIGN(test) cmocka_unit_test_setup_teardown(test, load, unload)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_DESIGN(a_limit_for_bare_gates_holds_only_until_diffusion_is_joined),
        WITH_DESIGN(the_sides_are_held_against_a_limit_that_grows_with_the_diffusion),
        WITH_DESIGN(cumulative_ratios_add_up_the_metals_and_cuts_count_apart),
        WITH_DESIGN(a_wire_with_no_load_delays_by_half_its_resistance_times_its_capacitance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
