// Redrawing, on the demo library.
#include "unit.h"

#include "base/input.h"
#include "captive/draw/drawer.h"
#include "captive/drc/check.h"
#include "captive/library/import.h"
#include "captive/library/rule_file.h"
#include "geom/cover.h"

static Library library;

static int load_library(void **state __attribute__((unused))) {
    Arena arena = {0};
    Rules rules = rules_load("examples/library/demo.rules", &arena);
    library = library_new(rules, arena);
    Input input = input_read("examples/library/demo.gds", ".gds");
    Gds gds = gds_parse(input.name, input.bytes, input.size);
    import_gds(&library, &gds, &(Lef){0});
    gds_free(&gds);
    input_free(&input);
    return 0;
}

// A new stb_ds array of the pieces of metal that have a label.
static Rect *pin_metal(const Cell *cell, const Edit *edits) {
    Rect *metal = edited_rects(&library.rules, cell, edits, library.rules.layer_of[ROLE_METAL]);
    Rect *pins = NULL;
    int32_t *pieces = cover_pieces(metal);
    foreach (label, cell->labels) {
        Point at = label_moved(edits, label->at);
        foreach (under, metal)
            foreach (rect, metal)
                if (rects_touch(*under, rect_between(at, at)) &&
                    pieces[under - metal] == pieces[rect - metal])
                    arrput(pins, *rect);
    }
    arrfree(pieces);
    arrfree(metal);
    return pins;
}

static bool redrawing_moves_pins(bool keeps_pins) {
    const Cell *cell = library_find_cell(&library, "BUFX2");
    CellDrawer *drawer =
        drawer_new(&(DrawRequest){&library, ROLE_METAL, 1, {cell}, .keeps_pins = keeps_pins});
    assert_non_null(drawer);
    Drawing drawing = drawer_draw(drawer, NULL);
    assert_true(redrawing_length(drawing.edits[0]) > 0);
    assert_int_equal(check_edits(&library.rules, cell, drawing.edits[0]).rule, NO_VIOLATION);
    Rect *before = pin_metal(cell, NULL), *after = pin_metal(cell, drawing.edits[0]);
    bool moves = !covers_equal(before, after);
    arrfree(before);
    arrfree(after);
    drawing_free(&drawing);
    drawer_free(drawer);
    return moves;
}

TEST(pins_move_only_if_they_may) {
    assert_false(redrawing_moves_pins(true));
    assert_true(redrawing_moves_pins(false));
}

TEST(a_cell_whose_metal_is_all_pins_has_nothing_to_redraw) {
    const Cell *cell = library_find_cell(&library, "INVX1");
    assert_null(drawer_new(&(DrawRequest){&library, ROLE_METAL, 1, {cell}, .keeps_pins = true}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pins_move_only_if_they_may),
        cmocka_unit_test(a_cell_whose_metal_is_all_pins_has_nothing_to_redraw),
    };
    return cmocka_run_group_tests(tests, load_library, NULL);
}
