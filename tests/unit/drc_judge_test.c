// The rule checks against KLayout's, on random layouts that tests/klayout/random_layout.py draws
// and judges. Tests run from the top of the tree.
#include "unit.h"

#include <stdio.h>

#include "child.h"
#include "layout/drc.h"

// As in the script: each case has a square of the die to itself.
enum { CASES_A_ROW = 30, CASES = CASES_A_ROW * CASES_A_ROW, CASE_MICRONS = 5 };

static const char *lef_path;

static void find_broken_rules(const char *path, unsigned *broken) {
    Lef lef;
    Def def;
    lef_read(&lef, &lef_path, 1);
    Input input = input_read(path, ".def");
    def_read(&def, &input, &lef);
    LayoutDb db = layout_db_new(&def, &lef, ALL_SHAPES, ALL_LAYERS);
    Drc drc = drc_new(&db);
    Violation *violations = NULL;
    drc_check_design(&drc, &violations);
    foreach (violation, violations) {
        Point at = rect_centre(violation->place);
        int32_t side = CASE_MICRONS * def.units;
        if (violation->layer != 2) // m2 only carries nets: the script does not judge it
            broken[at.y / side * CASES_A_ROW + at.x / side] |= 1U << violation->rule;
    }
    arrfree(violations);
    drc_free(&drc);
    layout_db_free(&db);
    def_free(&def);
    input_free(&input);
    lef_free(&lef);
}

TEST(klayout_finds_the_same_rules_broken_in_each_random_case) {
    // NOLINTNEXTLINE(cert-env33-c)
    FILE *judge = popen(
        "\"$ROOT/tests/klayout/run\" \"$ROOT/tests/klayout/random_layout.py\" path=cases.def", "r");
    char line[200];
    unsigned theirs[CASES] = {0}, ours[CASES] = {0};
    int counts[DRC_RULES] = {0};
    while (fgets(line, sizeof line, judge)) {
        char *name = NULL;
        long number = strtol(line, &name, 10);
        name[strcspn(name, "\n")] = '\0';
        for (DrcRule rule = 0; rule < DRC_RULES && *name; rule++)
            if (strcmp(name + 1, drc_rule_name(rule)) == 0) {
                theirs[number] |= 1U << rule;
                counts[rule]++;
            }
    }
    assert_int_equal(pclose(judge), 0);
    find_broken_rules("cases.def", ours);
    int differing = 0;
    for (int i = 0; i < CASES; i++)
        if (ours[i] != theirs[i] && ++differing < 20)
            print_message("case %d: we find rules %#x, KLayout %#x\n", i, ours[i], theirs[i]);
    assert_int_equal(differing, 0);
    const DrcRule judged[] = {DRC_SHORT,   DRC_OPEN,         DRC_WIDTH,
                              DRC_SPACING, DRC_WIDE_SPACING, DRC_AREA};
    for (size_t i = 0; i < COUNT_OF(judged); i++)
        assert_in_range(counts[judged[i]], 10, CASES - 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(klayout_finds_the_same_rules_broken_in_each_random_case)};
    static char root[PATH_MAX], lef[PATH_MAX];
    lef_path = realpath("tests/fixtures/drc/tech.lef", lef);
    if (!lef_path || !realpath(".", root) || setenv("ROOT", root, true))
        return 1;
    return cmocka_run_group_tests(tests, scratch_folder_enter, scratch_folder_leave);
}
