// Legal edits and the window vote, on the toy library.
#include "unit.h"

#include "base/random.h"
#include "captive/drc/check.h"
#include "captive/edit/candidates.h"
#include "captive/harden/filter.h"
#include "captive/library/classes.h"
#include "captive/library/import.h"
#include "captive/library/rule_file.h"
#include "geom/cover.h"

static Library library;

static int load_library(void **state __attribute__((unused))) {
    Arena arena = {0};
    Rules rules = rules_load("nangate45", &arena);
    library = library_new(rules, arena);
    Lef lef;
    lef_read(&lef, (const char *[]){"tests/fixtures/cells/toy.lef"}, 1);
    import_lef(&library, &lef);
    classify_by_name(&library, rules.patterns);
    lef_free(&lef);
    return 0;
}

static Rect nm(int32_t x0, int32_t y0, int32_t x1, int32_t y1) {
    return (Rect){x0 * PM_PER_NM, y0 * PM_PER_NM, x1 * PM_PER_NM, y1 * PM_PER_NM};
}

static const Cell *nor(void) {
    return library_find_cell(&library, "NOR2_X1");
}

static ViolationKind check_with(const Editor *editor, const Cell *cell, Edit edit) {
    Edit *edits = edits_copy(editor->edits);
    arrput(edits, edit);
    ViolationKind violation = check_edits(&library.rules, cell, edits).rule;
    arrfree(edits);
    return violation;
}

TEST(candidates_of_every_kind_stay_legal_as_a_whole) {
    int32_t made[EDIT_KINDS] = {0};
    for (uint64_t seed = 0; seed < 8; seed++) {
        Random random = random_from_seed(seed);
        const Cell *cell = &library.cells[seed % 4];
        Editor *editor = editor_new(&library.rules, cell, NULL, edit_budget_default());
        for (int step = 0; step < 30; step++) {
            Edit *edits = editor_candidates(editor, 1U << random_below(&random, EDIT_ERASE));
            if (!edits)
                continue;
            Edit edit = edits[random_below(&random, (uint32_t)LENGTH(edits))];
            assert_int_equal(check_with(editor, cell, edit), NO_VIOLATION);
            assert_int_equal(editor_apply(editor, &edit), NO_VIOLATION);
            made[edit.kind]++;
            arrfree(edits);
        }
        editor_free(editor);
    }
    for (EditKind kind = 0; kind < EDIT_ERASE; kind++)
        assert_true(made[kind] > 0);
}

TEST(the_local_check_agrees_with_the_whole_one) {
    int32_t verdicts[VIOLATION_KINDS] = {0};
    Random random = random_from_seed(1);
    for (int round = 0; round < 20; round++) {
        const Cell *cell = &library.cells[round % 2 ? 0 : 3];
        Editor *editor = editor_new(&library.rules, cell, NULL, edit_budget_unlimited());
        for (int step = 0; step < 200; step++) {
            int32_t x = 30 + 5 * (int32_t)random_below(&random, 100);
            int32_t y = 5 * (int32_t)random_below(&random, 260);
            Edit edit = {EDIT_TAB, nm(x, y, x + 50 + 5 * (int32_t)random_below(&random, 24),
                                      y + 50 + 5 * (int32_t)random_below(&random, 80))};
            ViolationKind whole = check_with(editor, cell, edit),
                          local = editor_apply(editor, &edit);
            assert_int_equal(whole == NO_VIOLATION, local == NO_VIOLATION);
            verdicts[local]++;
        }
        editor_free(editor);
    }
    assert_true(verdicts[NO_VIOLATION] && verdicts[VIOLATION_METAL_SPACE] &&
                verdicts[VIOLATION_METAL_WIDTH] && verdicts[VIOLATION_CONNECTIVITY]);
}

static Cell cell_of(Rect outline, const Rect *metal, size_t count) {
    Cell cell = {"cell", "", "", .outline = outline};
    for (size_t i = 0; i < count; i++)
        arrput(cell.shapes, ((Shape){library.rules.layer_of[ROLE_METAL], metal[i]}));
    return cell;
}

static ViolationKind verdict_on(const Rules *rules, const Cell *cell, Rect metal) {
    Editor *editor = editor_new(rules, cell, NULL, edit_budget_default());
    ViolationKind violation = editor_test(editor, &(Edit){EDIT_TAB, metal});
    Edit *edits = NULL;
    arrput(edits, ((Edit){EDIT_TAB, metal}));
    assert_int_equal(check_edits(rules, cell, edits).rule == NO_VIOLATION,
                     violation == NO_VIOLATION);
    arrfree(edits);
    editor_free(editor);
    return violation;
}

TEST(an_edge_that_grows_long_needs_the_wide_space_at_its_far_end) {
    const Rect metal[] = {nm(100, 100, 500, 200), nm(480, 270, 770, 370)};
    Cell cell = cell_of(nm(0, 0, 2000, 1400), metal, 2);
    assert_int_equal(verdict_on(&library.rules, &cell, nm(770, 270, 775, 370)), NO_VIOLATION);
    assert_int_equal(verdict_on(&library.rules, &cell, nm(770, 270, 780, 360)),
                     VIOLATION_WIDE_SPACE);
    assert_int_equal(verdict_on(&library.rules, &cell, nm(770, 270, 785, 355)), NO_VIOLATION);
    arrfree(cell.shapes);
}

TEST(a_narrow_stub_does_not_shorten_a_wide_edge) {
    const Rect metal[] = {nm(100, 100, 500, 200), nm(265, 200, 330, 600)};
    Cell cell = cell_of(nm(0, 0, 2000, 1400), metal, 2);
    assert_int_equal(verdict_on(&library.rules, &cell, nm(400, 270, 800, 370)),
                     VIOLATION_WIDE_SPACE);
    assert_int_equal(verdict_on(&library.rules, &cell, nm(400, 290, 800, 390)), NO_VIOLATION);
    arrfree(cell.shapes);
}

TEST(wide_metal_leaves_room_for_the_next_cell) {
    const Rect metal[] = {nm(0, -85, 500, 85), nm(200, 85, 300, 95)};
    Cell cell = cell_of(nm(0, 0, 500, 1400), metal, 2);
    assert_int_equal(verdict_on(&library.rules, &cell, nm(50, 500, 150, 800)),
                     VIOLATION_WIDE_MARGIN);
    assert_int_equal(verdict_on(&library.rules, &cell, nm(55, 500, 155, 800)), NO_VIOLATION);
    // The rail's edges beside the bump are 200 long in this cell, and go on in the next.
    assert_int_equal(verdict_on(&library.rules, &cell, nm(100, 160, 400, 260)),
                     VIOLATION_WIDE_SPACE);
    arrfree(cell.shapes);
}

TEST(wider_metal_needs_more_space) {
    Cell cell = cell_of(nm(0, 0, 2000, 2000), (Rect[]){nm(300, 300, 1200, 570)}, 1);
    assert_int_equal(verdict_on(&library.rules, &cell, nm(300, 835, 1200, 1105)),
                     VIOLATION_WIDE_SPACE);
    assert_int_equal(verdict_on(&library.rules, &cell, nm(300, 840, 1200, 1110)), NO_VIOLATION);
    arrfree(cell.shapes);
}

TEST(corners_are_measured_in_a_straight_line_and_islands_by_area) {
    Cell cell = cell_of(nm(0, 0, 2000, 1400), (Rect[]){nm(100, 100, 200, 200)}, 1);
    Rules rules = library.rules;
    assert_int_equal(verdict_on(&rules, &cell, nm(250, 245, 350, 345)), NO_VIOLATION);
    assert_int_equal(verdict_on(&rules, &cell, nm(245, 245, 345, 345)), VIOLATION_METAL_SPACE);
    assert_int_not_equal(verdict_on(&rules, &cell, nm(200, 200, 300, 300)), NO_VIOLATION);
    rules.metal_area = rect_area(nm(0, 0, 100, 105));
    assert_int_equal(verdict_on(&rules, &cell, nm(500, 500, 600, 600)), VIOLATION_METAL_AREA);
    arrfree(cell.shapes);
}

TEST(a_pin_keeps_its_last_place_for_a_via) {
    const Rect metal[] = {nm(500, 500, 570, 570), nm(400, 635, 700, 700)};
    Cell cell = cell_of(nm(0, 0, 2000, 1400), metal, 2);
    assert_int_equal(verdict_on(&library.rules, &cell, nm(635, 500, 700, 570)), NO_VIOLATION);
    arrput(cell.labels, ((PinLabel){"A", rect_centre(metal[0])}));
    assert_int_equal(verdict_on(&library.rules, &cell, nm(635, 500, 700, 570)),
                     VIOLATION_PIN_ACCESS);
    assert_int_equal(verdict_on(&library.rules, &cell, nm(670, 500, 735, 570)), NO_VIOLATION);
    arrfree(cell.shapes);
    arrfree(cell.labels);
}

TEST(budgets_bound_the_edits) {
    EditBudget budget = edit_budget_default();
    budget.most[EDIT_ISLAND] = 1;
    budget.metal_share = 0.01;
    budget.contacts_kept = 0.6;
    Editor *editor = editor_new(&library.rules, nor(), NULL, budget);
    const Edit edits[] = {{EDIT_ISLAND, nm(270, 900, 335, 1100)},
                          {EDIT_ISLAND, nm(270, 900, 335, 965)},
                          {EDIT_ISLAND, nm(270, 1100, 335, 1165)},
                          {EDIT_DROP, .removed = nm(70, 200, 135, 265)}};
    const ViolationKind expected[] = {VIOLATION_BUDGET, NO_VIOLATION, VIOLATION_BUDGET,
                                      VIOLATION_CONTACTS_KEPT};
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_int_equal(editor_apply(editor, &edits[i]), expected[i]);
    editor_free(editor);
}

TEST(the_cost_counts_only_new_metal) {
    Edit *edits = NULL;
    arrput(edits, ((Edit){EDIT_TAB, nm(100, 1000, 235, 1100)}));
    arrput(edits, ((Edit){EDIT_DROP, .removed = nm(70, 200, 135, 265)}));
    EditCost cost = edits_cost(&library.rules, nor(), edits);
    assert_float_equal(cost.metal_area, 0.01, 1e-7);
    assert_float_equal(cost.capacitance, (0.01 * 77.161 + 0.2 * 27.365), 1e-4);
    assert_int_equal(cost.contacts_removed, 1);
    arrfree(edits);
}

static void paint(Image *image, Rect rect, bool value) {
    bitmap_fill(image->planes, pixels_covered(image_grid(image), rect), value);
    image->stage = IMAGE_PERTURBED;
}

TEST(the_vote_needs_more_than_half_of_a_window) {
    Image image = image_of_cell(&library, nor(), "metal1", 80, 170, 10 * PM_PER_NM);
    paint(&image, nm(270, 850, 330, 890), true);   // 24 of 49 pixels
    paint(&image, nm(270, 1050, 320, 1100), true); // 25
    FilterTally tally = filter_image(&image, edit_budget_default());
    assert_int_equal(tally.pixels_outvoted, 24);
    assert_int_equal(LENGTH(image.edits), 1);
    assert_true(rect_holds(image.edits->metal, nm(270, 1050, 320, 1100)));
    image_free(&image);
}

TEST(a_voted_contact_gets_its_pad_and_only_the_paper_lets_a_short_through) {
    Image image = image_of_cell(&library, nor(), "contact", 80, 170, 10 * PM_PER_NM);
    paint(&image, nm(270, 1000, 340, 1070), true);
    paint(&image, nm(470, 350, 540, 420), true); // under the output wire, on a source
    paint(&image, nm(70, 200, 135, 265), false);
    Image paper = image_copy(&image);
    assert_int_equal(filter_image_as_paper(&paper).kept, 2);
    FilterTally tally = filter_image(&image, edit_budget_default());
    assert_int_equal(tally.dropped[VIOLATION_CONNECTIVITY], 1);
    assert_int_equal(LENGTH(image.edits), 2);
    assert_int_equal(image.edits[0].kind, EDIT_DROP);
    assert_true(edit_has(image.edits[1].contact) && edit_has(image.edits[1].metal));
    image_free(&image);
    image_free(&paper);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(candidates_of_every_kind_stay_legal_as_a_whole),
        cmocka_unit_test(the_local_check_agrees_with_the_whole_one),
        cmocka_unit_test(an_edge_that_grows_long_needs_the_wide_space_at_its_far_end),
        cmocka_unit_test(a_narrow_stub_does_not_shorten_a_wide_edge),
        cmocka_unit_test(wide_metal_leaves_room_for_the_next_cell),
        cmocka_unit_test(wider_metal_needs_more_space),
        cmocka_unit_test(corners_are_measured_in_a_straight_line_and_islands_by_area),
        cmocka_unit_test(a_pin_keeps_its_last_place_for_a_via),
        cmocka_unit_test(budgets_bound_the_edits),
        cmocka_unit_test(the_cost_counts_only_new_metal),
        cmocka_unit_test(the_vote_needs_more_than_half_of_a_window),
        cmocka_unit_test(a_voted_contact_gets_its_pad_and_only_the_paper_lets_a_short_through),
    };
    return cmocka_run_group_tests(tests, load_library, NULL);
}
