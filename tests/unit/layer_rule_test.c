// The rules between layers of the built-in processes, each at its limit and one step beyond.
#include "unit.h"

#include "base/random.h"
#include "captive/edit/candidates.h"
#include "captive/library/rule_file.h"

static Arena arena;
static Rules rules;
static Cell cell;

static Rect nm(int32_t x0, int32_t y0, int32_t x1, int32_t y1) {
    return (Rect){x0 * PM_PER_NM, y0 * PM_PER_NM, x1 * PM_PER_NM, y1 * PM_PER_NM};
}

static void start(const char *preset) {
    cell_free(&cell);
    rules_free(&rules);
    rules = rules_load(preset, &arena);
    cell = (Cell){"cell", "", "", .outline = nm(0, 0, 4000, 3000)};
}

static void draw(const char *layer, Rect rect) {
    arrput(cell.shapes, ((Shape){layers_find(rules.layers, layer), rect}));
}

static Rect contact_at(int32_t x, int32_t y) {
    return rect_moved((Rect){0, 0, rules.contact_size, rules.contact_size},
                      (Point){x * PM_PER_NM, y * PM_PER_NM});
}

static ViolationKind landing_at(int32_t x, int32_t y) {
    Baseline baseline = baseline_of(&rules, &cell);
    ViolationKind violation =
        check_placement(&baseline, &(Edit){EDIT_CONTACT, .contact = contact_at(x, y)});
    baseline_free(&baseline);
    return violation;
}

// The editor's verdict, with which the check of the whole cell must agree.
static ViolationKind offer(Editor *editor, Edit edit) {
    Edit *edits = edits_copy(editor->edits);
    arrput(edits, edit);
    ViolationKind violation = editor_apply(editor, &edit);
    assert_int_equal(!check_edits(&rules, &cell, edits).rule, !violation);
    arrfree(edits);
    return violation;
}

static ViolationKind verdict_on(Edit edit) {
    Editor *editor = editor_new(&rules, &cell, NULL, edit_budget_unlimited());
    ViolationKind violation = offer(editor, edit);
    editor_free(editor);
    return violation;
}

static ViolationKind tab(Rect metal) {
    return verdict_on((Edit){EDIT_TAB, metal});
}

TEST(an_unequal_enclosure_may_lie_either_way_but_not_round_a_corner) {
    start("sky130hd");
    draw("diff", nm(500, 500, 1500, 1500));
    assert_int_equal(landing_at(540, 560), NO_VIOLATION);
    assert_int_equal(landing_at(560, 540), NO_VIOLATION);
    assert_int_equal(landing_at(555, 555), VIOLATION_CONTACT_INSIDE);
    assert_int_equal(landing_at(535, 800), VIOLATION_CONTACT_INSIDE);
}

TEST(rules_depend_on_what_a_contact_lands_on) {
    start("sky130hd");
    draw("poly", nm(500, 500, 3500, 2500));
    draw("npc", nm(1000, 0, 4000, 3000));
    assert_int_equal(landing_at(1100, 1000), NO_VIOLATION);
    assert_int_equal(landing_at(1095, 1000), VIOLATION_CONTACT_ENCLOSURE);
    draw("diff", nm(2000, 0, 2500, 3000));
    assert_int_equal(landing_at(1640, 1000), NO_VIOLATION);
    assert_int_equal(landing_at(1645, 1000), VIOLATION_LAYER_SPACE);
    draw("psdm", nm(2000, 1500, 2500, 3000));
    assert_int_equal(landing_at(1640, 1000), NO_VIOLATION);
    assert_int_equal(landing_at(1595, 2000), NO_VIOLATION);
    assert_int_equal(landing_at(1600, 2000), VIOLATION_LAYER_SPACE);
}

TEST(a_contact_keeps_clear_of_an_implant_edge_and_of_the_next_row) {
    start("sg13g2");
    draw("Activ", nm(0, -150, 4000, 1000));
    draw("pSD", nm(2000, -200, 4000, 1200));
    assert_int_equal(landing_at(1750, 500), NO_VIOLATION);
    assert_int_equal(landing_at(1755, 500), VIOLATION_LAYER_SPACE);
    assert_int_equal(landing_at(2085, 500), VIOLATION_CONTACT_ENCLOSURE);
    assert_int_equal(landing_at(2090, 500), NO_VIOLATION);
    assert_int_equal(landing_at(160, 260), NO_VIOLATION);
    assert_int_equal(landing_at(160, 255), VIOLATION_MARGIN);
    draw("Metal1", nm(0, -220, 4000, 220));
    draw("Cont", contact_at(160, -80));
    draw("Cont", contact_at(640, -80));
    Editor *editor = editor_new(&rules, &cell, NULL, edit_budget_unlimited());
    assert_null(editor_candidates(editor, 1 << EDIT_DROP));
    editor_free(editor);
}

TEST(the_only_place_on_a_poly_pad_is_proposed) {
    start("sky130hd");
    draw("poly", nm(505, 505, 775, 835));
    draw("npc", nm(0, 0, 4000, 3000));
    Editor *editor = editor_new(&rules, &cell, NULL, edit_budget_unlimited());
    Edit *edits = editor_candidates(editor, CONTACT_EDITS);
    assert_int_equal(LENGTH(edits), 1);
    assert_true(rects_equal(edits->contact, contact_at(555, 585)));
    arrfree(edits);
    editor_free(editor);
}

static void draw_contacted_wire(void) {
    start("gf180");
    draw("COMP", nm(500, 500, 3500, 2500));
    draw("Metal1", nm(1000, 600, 1230, 2400));
    draw("CON", contact_at(1005, 1500));
}

TEST(a_stub_beside_an_old_contact_is_a_line_end) {
    draw_contacted_wire();
    assert_int_equal(tab(nm(1230, 1495, 1280, 1725)), VIOLATION_LINE_END);
    assert_int_equal(tab(nm(1230, 1495, 1285, 1725)), NO_VIOLATION);
    assert_int_equal(tab(nm(1230, 1440, 1280, 1780)), NO_VIOLATION);
}

TEST(any_one_of_several_enclosures_will_do) {
    draw_contacted_wire();
    draw("Metal1", nm(2000, 1000, 2500, 1500));
    draw("CON", contact_at(2140, 1140));
    Edit move = {EDIT_MOVE, {0}, contact_at(2040, 1040), contact_at(2140, 1140)};
    assert_int_equal(verdict_on(move), NO_VIOLATION);
    move.contact = contact_at(2035, 1055);
    assert_int_equal(verdict_on(move), VIOLATION_CONTACT_OVERHANG);
    move.contact = contact_at(2005, 1060);
    assert_int_equal(verdict_on(move), NO_VIOLATION);
}

TEST(narrow_metal_keeps_further_from_a_wide_rail_only_along_a_long_run) {
    start("sg13g2");
    draw("Metal1", nm(0, -220, 4000, 220));
    assert_int_equal(tab(nm(500, 400, 1500, 560)), NO_VIOLATION);
    assert_int_equal(tab(nm(500, 435, 1505, 595)), VIOLATION_WIDE_SPACE);
    assert_int_equal(tab(nm(500, 440, 1505, 600)), NO_VIOLATION);
}

TEST(new_metal_keeps_from_another_layer_and_from_the_next_row) {
    start("nangate45");
    const char *text = rules.text;
    rules_free(&rules);
    rules = rules_parse("test",
                        arena_format(&arena, "%.*s space metal1 to nwell 50\nmargin metal1 0 200",
                                     (int)(strstr(text, "\nend") - text + 1), text),
                        &arena);
    draw("nwell", nm(2000, 0, 4000, 3000));
    assert_int_equal(tab(nm(1850, 200, 1950, 300)), NO_VIOLATION);
    assert_int_equal(tab(nm(1850, 200, 1955, 300)), VIOLATION_LAYER_SPACE);
    assert_int_equal(tab(nm(1850, 195, 1950, 300)), VIOLATION_MARGIN);
}

// Offers random tabs near the middle of the cell, and counts those refused for one reason.
static int32_t count_refusals(ViolationKind reason, int32_t longest) {
    Random random = random_from_seed(1);
    int32_t count = 0;
    for (int round = 0; round < 30; round++) {
        Editor *editor = editor_new(&rules, &cell, NULL, edit_budget_unlimited());
        for (int step = 0; step < 60; step++) {
            int32_t x = 700 + 5 * (int32_t)random_below(&random, 160);
            int32_t y = 1100 + 5 * (int32_t)random_below(&random, 140);
            Rect metal = nm(x, y, x + 160 + 5 * (int32_t)random_below(&random, 40),
                            y + 160 + 5 * (int32_t)random_below(&random, (uint32_t)longest / 5));
            count += offer(editor, (Edit){EDIT_TAB, metal}) == reason;
        }
        editor_free(editor);
    }
    return count;
}

TEST(the_local_check_agrees_with_the_whole_one) {
    draw_contacted_wire();
    assert_true(count_refusals(VIOLATION_LINE_END, 250) > 0);
    start("sg13g2");
    draw("Metal1", nm(400, 600, 800, 2800));
    assert_true(count_refusals(VIOLATION_WIDE_SPACE, 1000) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unequal_enclosure_may_lie_either_way_but_not_round_a_corner),
        cmocka_unit_test(rules_depend_on_what_a_contact_lands_on),
        cmocka_unit_test(a_contact_keeps_clear_of_an_implant_edge_and_of_the_next_row),
        cmocka_unit_test(the_only_place_on_a_poly_pad_is_proposed),
        cmocka_unit_test(a_stub_beside_an_old_contact_is_a_line_end),
        cmocka_unit_test(any_one_of_several_enclosures_will_do),
        cmocka_unit_test(narrow_metal_keeps_further_from_a_wide_rail_only_along_a_long_run),
        cmocka_unit_test(new_metal_keeps_from_another_layer_and_from_the_next_row),
        cmocka_unit_test(the_local_check_agrees_with_the_whole_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
