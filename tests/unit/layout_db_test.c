// The layout database and what it is made of: LEF's rules, DEF's floorplan and edits, the index.
// Tests run from the top of the tree.
#include "unit.h"

#include "base/random.h"
#include "eda/def/def_write.h"
#include "layout/connectivity.h"
#include "layout/drc.h"

enum { M1, CUT, M2 };
enum { LINK, OTHER };
enum { NM = 2 }; // the design's units

static Lef lef;
static Input input;
static Def def;
static LayoutDb db;
static Drc drc;

static int load(void **state __attribute__((unused))) {
    lef_read(&lef, (const char *[]){"tests/fixtures/drc/tech.lef"}, 1);
    input = input_read("tests/fixtures/drc/clean.def", ".def");
    def_read(&def, &input, &lef);
    db = layout_db_new(&def, &lef, ALL_SHAPES, ALL_LAYERS);
    drc = drc_new(&db);
    return 0;
}

static int unload(void **state __attribute__((unused))) {
    drc_free(&drc);
    layout_db_free(&db);
    def_free(&def);
    input_free(&input);
    lef_free(&lef);
    return 0;
}

static Rect nm(int32_t x0, int32_t y0, int32_t x1, int32_t y1) {
    return (Rect){x0 * NM, y0 * NM, x1 * NM, y1 * NM};
}

static DefWire wire(int32_t level, Rect line, int32_t width) {
    return (DefWire){
        LINK, level, {line.x0, line.y0}, {line.x1, line.y1}, width * NM, {50 * NM, 50 * NM}};
}

// A bit for each rule that the design breaks.
static unsigned broken_rules(void) {
    Violation *violations = NULL;
    unsigned rules = 0;
    drc_check_design(&drc, &violations);
    foreach (violation, violations)
        rules |= 1U << violation->rule;
    arrfree(violations);
    return rules;
}

// With these as the only wiring of net `other`. The list ends with an empty rectangle.
static unsigned broken_by(int32_t level, const Rect *rects) {
    DefWiring wiring = {.net = OTHER};
    for (; rects->x1; rects++)
        arrput(wiring.patches, ((DefPatch){OTHER, level, *rects}));
    layout_db_set_wiring(&db, &wiring);
    arrfree(wiring.patches);
    return broken_rules();
}

#define BROKEN_BY(level, ...) broken_by(level, (Rect[]){__VA_ARGS__, {0}})

TEST(a_layers_rules_are_read_and_unknown_ones_named) {
    const LefLayerRules *m1 = &lef.layers[M1].rules, *m2 = &lef.layers[M2].rules;
    assert_int_equal(lef.grid, LEF_UNITS / 100);
    assert_true(m1->resistance == 0.38 && m1->capacitance == 7.7e-05 && m1->thickness == 0.13);
    assert_true(m1->edge_capacitance == 2.7e-05 && lef.layers[CUT].rules.resistance == 5);
    assert_true(m1->antenna[ANTENNA_AREA].bare == 300);
    assert_true(m1->antenna[ANTENNA_SIDE_AREA].with_diffusion[2].ratio == 11600);
    assert_true(lef.macros->pins[0].gate_area == 0.126 &&
                lef.macros->pins[1].diffusion_area == 0.4);
    assert_null(m1->unknown);
    assert_int_equal(LENGTH(m2->unknown), 2);
    assert_string_equal(m2->unknown[0], "MINSTEP");
    assert_string_equal(m2->unknown[1], "LEF58_CORNERSPACING");
    assert_null(lef.layers[CUT].rules.unknown);
    assert_int_equal(lef.layers[CUT].rules.lone_cut_spacing, LEF_UNITS / 4);
}

TEST(the_floorplan_is_read_even_before_its_units) {
    assert_true(def.rows->sites.columns == 20 && def.rows->sites.step.x == 200 * NM);
    assert_int_equal(def.rows->orientation, ORIENT_FS);
    assert_int_equal(LENGTH(def.tracks), 2);
    DefTracks tracks = def.tracks[1];
    assert_true(tracks.layer == M2 && tracks.horizontal && tracks.first == 100 * NM);
    assert_true(tracks.count == 20 && tracks.step == 200 * NM);
    assert_int_equal(def.blockages[1].kind, BLOCKS_FILL);
    assert_int_equal(def.blockages[2].kind, BLOCKS_PLACEMENT);
}

static bool allows(int32_t net, int16_t layer, Rect rect) {
    return drc_allows(&drc, &(LayoutShape){rect, net, .layer = layer, .kind = SHAPE_PATCH}, NULL);
}

TEST(a_shape_is_allowed_up_to_each_limit_and_not_beyond) {
    assert_true(allows(LINK, M1, nm(1200, 500, 1300, 900)));   // on its own net
    assert_false(allows(OTHER, M1, nm(1200, 500, 1300, 900))); // on another
    assert_true(allows(OTHER, M1, nm(1200, 650, 1300, 900)));
    assert_false(allows(OTHER, M1, nm(1200, 640, 1300, 900)));
    assert_false(allows(OTHER, M1, nm(1200, 655, 1300, 900))); // off the grid
    assert_false(allows(LINK, M1, nm(500, 700, 510, 1200)));   // on an obstruction
    assert_true(allows(LINK, M1, nm(4000, 1100, 4500, 1200))); // a short run beside wide fill
    assert_false(allows(LINK, M1, nm(4000, 1100, 4510, 1200)));
    assert_true(allows(LINK, M1, nm(4600, 3000, 4700, 3500))); // beside a blockage
    assert_false(allows(LINK, M1, nm(4610, 3000, 4710, 3500)));
    assert_false(allows(OTHER, CUT, nm(2650, 1950, 2750, 2050))); // near its own net's cut
    assert_false(allows(LINK, M2, nm(-10, 0, 90, 500)));          // off the die
}

TEST(each_rule_is_broken_just_past_its_limit) {
    assert_int_equal(broken_rules(), 0);
    assert_int_equal(BROKEN_BY(0, nm(1400, 500, 1500, 1000)), 1 << DRC_SHORT);
    assert_int_equal(BROKEN_BY(0, nm(4900, 900, 5000, 1500)), 1 << DRC_SHORT); // with fill
    assert_int_equal(BROKEN_BY(0, nm(4610, 3000, 4710, 3500)), 1 << DRC_BLOCKAGE);
    assert_int_equal(BROKEN_BY(0, nm(5, 2000, 600, 2100)), 1 << DRC_GRID);
    Rect left = nm(0, 2000, 100, 2500), right = nm(300, 2000, 400, 2500);
    Rect floor = nm(0, 2000, 400, 2100);
    assert_int_equal(BROKEN_BY(0, left, right, floor, nm(0, 2400, 400, 2500)), 0);
    assert_int_equal(BROKEN_BY(0, left, right, floor, nm(0, 2390, 400, 2500)),
                     1 << DRC_ENCLOSED_AREA);
    Rect line = nm(1000, 1000, 1100, 2000), block = nm(3000, 1000, 3400, 2000);
    assert_int_equal(BROKEN_BY(1, line, nm(1120, 2160, 2000, 2300)), 0);
    assert_int_equal(BROKEN_BY(1, line, nm(1130, 2150, 2000, 2300)), 0);
    assert_int_equal(BROKEN_BY(1, line, nm(1120, 2150, 2000, 2300)), 1 << DRC_LINE_END);
    assert_int_equal(BROKEN_BY(1, block, nm(3600, 1000, 3800, 2000)), 0);
    assert_int_equal(BROKEN_BY(1, block, nm(3590, 1000, 3800, 2000)), 1 << DRC_WIDE_SPACING);
    assert_int_equal(BROKEN_BY(1, nm(3010, 1000, 3400, 2000), nm(3590, 1000, 3800, 2000)), 0);
}

TEST(new_wiring_replaces_the_old_in_the_database_and_in_the_file) {
    DefWiring *rewired = NULL;
    arrput(rewired, (DefWiring){.net = LINK});
    int32_t via = def_via_kind(&def, &lef, lef.vias);
    arrput(rewired->wires, wire(1, nm(850, 500, 2150, 500), 200));
    arrput(rewired->vias, ((DefVia){LINK, via, {850 * NM, 500 * NM}}));
    layout_db_set_wiring(&db, rewired);
    assert_int_equal(broken_rules(), 1 << DRC_OPEN);
    arrput(rewired->vias, ((DefVia){LINK, via, {2150 * NM, 500 * NM}}));
    layout_db_set_wiring(&db, rewired);
    assert_int_equal(broken_rules(), 0);
    assert_true(allows(OTHER, M1, nm(1200, 500, 1300, 900)));

    Input edited = {"edited"};
    FILE *file = open_memstream(&edited.bytes, &edited.size);
    def_write_edited(file, &input, &def, &lef, rewired);
    fclose(file);
    size_t head = (size_t)(strstr(input.bytes, "+ ROUTED") - input.bytes);
    assert_memory_equal(edited.bytes, input.bytes, head);
    assert_string_equal(strstr(edited.bytes, " ;\n- other"), strstr(input.bytes, " ;\n- other"));
    assert_non_null(strstr(edited.bytes, "+ USE SIGNAL"));
    Def again;
    def_read(&again, &edited, &lef);
    assert_int_equal(LENGTH(again.wires), LENGTH(def.wires));
    assert_int_equal(LENGTH(again.vias), 3);
    assert_memory_equal(again.wires, rewired->wires, offsetof(DefWire, rule));
    def_free(&again);
    free(edited.bytes);
    arrfree(rewired->wires);
    arrfree(rewired->vias);
    arrfree(rewired);
}

static Rect random_rect(Random *random) {
    int32_t x = (int32_t)random_below(random, 2000) - 1000, y = (int32_t)random_below(random, 999);
    return (Rect){x, y, x + (int32_t)random_below(random, 200),
                  y + (int32_t)random_below(random, 20)};
}

TEST(the_index_finds_what_a_plain_search_finds_as_rectangles_come_and_go) {
    enum { COUNT = 1500 };
    Random random = random_from_seed(1);
    Rect rects[COUNT];
    bool is_in[COUNT] = {0};
    RectIndex index = rect_index_of(NULL);
    IndexedRect *found = NULL;
    for (int step = 0; step < 4 * COUNT; step++) {
        int32_t id = (int32_t)random_below(&random, COUNT), expected = 0;
        rects[id] = is_in[id] ? rects[id] : random_rect(&random);
        (is_in[id] ? rect_index_remove : rect_index_add)(&index, (IndexedRect){rects[id], id});
        is_in[id] = !is_in[id];
        Rect window = random_rect(&random);
        CLEAR(found);
        rect_index_find(&index, window, &found);
        for (int32_t i = 0; i < COUNT; i++)
            expected += is_in[i] && rects_touch(rects[i], window);
        assert_int_equal(LENGTH(found), expected);
        foreach (item, found)
            assert_true(is_in[item->id] && rects_touch(rects[item->id], window));
    }
    assert_true(index.columns * index.rows > 1);
    arrfree(found);
    rect_index_free(&index);
}

#define WITH_DESIGN(test) cmocka_unit_test_setup_teardown(test, load, unload)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_DESIGN(a_layers_rules_are_read_and_unknown_ones_named),
        WITH_DESIGN(the_floorplan_is_read_even_before_its_units),
        WITH_DESIGN(a_shape_is_allowed_up_to_each_limit_and_not_beyond),
        WITH_DESIGN(each_rule_is_broken_just_past_its_limit),
        WITH_DESIGN(new_wiring_replaces_the_old_in_the_database_and_in_the_file),
        cmocka_unit_test(the_index_finds_what_a_plain_search_finds_as_rectangles_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
