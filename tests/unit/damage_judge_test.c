// Our checks against tests/klayout/layout_faults.py, on seeded damage to an example design. Each
// square of the die gets one piece of damage. Tests run from the top of the tree.
#include "unit.h"

#include <stdio.h>

#include "base/random.h"
#include "child.h"
#include "eda/def/def_write.h"
#include "geom/cover.h"
#include "layout/change.h"
#include "layout/wiring.h"

enum { SQUARES_A_ROW = 12, SQUARES = SQUARES_A_ROW * SQUARES_A_ROW, SQUARE_MICRONS = 5 };

typedef struct {
    bool has_fault[SQUARES]; // of width, spacing or area
    bool *is_broken;         // for each net: open or shorted
} Findings;

static char lef_path[PATH_MAX], def_path[PATH_MAX];
static Lef lef;
static Def def;

static int32_t square_at(double x, double y) {
    return (int32_t)(y / SQUARE_MICRONS) * SQUARES_A_ROW + (int32_t)(x / SQUARE_MICRONS);
}

// NOT_FOUND near a square's border.
static int32_t square_round(Point at) {
    double x = (double)at.x / def.units, y = (double)at.y / def.units;
    bool is_inside = x > 1 && y > 1 && MAX(x, y) + 1 < SQUARES_A_ROW * SQUARE_MICRONS;
    return is_inside && square_at(x - 1, y - 1) == square_at(x + 1, y + 1) ? square_at(x, y)
                                                                           : NOT_FOUND;
}

// Takes a via out, or adds a patch that overlaps its upper pad.
static void damage(DefWiring *wiring, DefVia *via, Random *random) {
    int32_t step = def.units / 50, sides[4];
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        sides[i] = step * (int32_t)(1 + random_below(random, i % 2 ? 9 : 24));
    Rect rect = rect_moved((Rect){-sides[1], -sides[3], sides[0], sides[2]}, via->at);
    if (random_below(random, 5))
        arrput(wiring->patches, ((DefPatch){wiring->net, def.via_kinds[via->kind].top, rect}));
    else
        *via = arrpop(wiring->vias);
}

static DefWiring *damaged_nets(const LayoutDb *db) {
    Random random = random_from_seed(1);
    DefWiring *wirings = wirings_of_design(&def), *damaged = NULL;
    bool is_used[SQUARES] = {0};
    foreach (wiring, wirings) {
        DefVia *via = wiring->vias
                          ? &wiring->vias[random_below(&random, (uint32_t)LENGTH(wiring->vias))]
                          : NULL;
        int32_t square =
            via && db->net_uses[wiring->net] < USE_POWER ? square_round(via->at) : NOT_FOUND;
        if (square == NOT_FOUND || is_used[square]) {
            wiring_free(wiring);
            continue;
        }
        is_used[square] = true;
        damage(wiring, via, &random);
        arrput(damaged, *wiring);
    }
    arrfree(wirings);
    return damaged;
}

static void mark_nets_at(const LayoutDb *db, const Violation *violation, Findings *findings) {
    IndexedRect *found = NULL;
    layout_db_find(db, violation->layer, violation->place, &found);
    foreach (item, found)
        if (db->shapes[item->id].net >= 0)
            findings->is_broken[db->shapes[item->id].net] = true;
    arrfree(found);
}

static void find_ourselves(LayoutDb *db, const DefWiring *damaged, Findings *findings) {
    Drc drc = drc_new(db);
    Violation *known = NULL, *violations = NULL;
    drc_check_design(&drc, &known);
    foreach (wiring, damaged)
        layout_db_set_wiring(db, wiring);
    drc_check_design(&drc, &violations);
    violations_forgive(violations, known);
    foreach (violation, violations)
        if (violation->rule == DRC_OPEN || violation->rule == DRC_SHORT)
            mark_nets_at(db, violation, findings);
        else
            findings->has_fault[square_at((double)violation->place.x0 / def.units,
                                          (double)violation->place.y0 / def.units)] = true;
    arrfree(violations);
    arrfree(known);
    drc_free(&drc);
}

// `pin` is "instance/pin", or "PIN/port".
static int32_t net_of(const char *pin) {
    char name[200];
    foreach (port, def.ports)
        if (snprintf(name, sizeof name, "PIN/%s", port->name) && strcmp(name, pin) == 0)
            return port->net;
    foreach (component, def.components) {
        const LefPin *pins = lef.macros[component->macro].pins;
        for (int32_t i = 0; i < LENGTH(pins); i++)
            if (snprintf(name, sizeof name, "%s/%s", component->name, pins[i].name) &&
                strcmp(name, pin) == 0)
                return def.pin_nets[component->first_pin + i];
    }
    return NOT_FOUND;
}

static void ask_klayout(Findings *findings) {
    // NOLINTNEXTLINE(cert-env33-c)
    FILE *judge =
        popen("\"$ROOT/tests/klayout/run\" \"$ROOT/tests/klayout/layout_faults.py\" \"lefs=$LEF\" "
              "\"before=$DEF\" after=damaged.def",
              "r");
    char line[300], pin[200];
    while (fgets(line, sizeof line, judge)) {
        char *place = strstr(line, "near (");
        if (place) {
            double x = strtod(place + strlen("near ("), &place);
            findings->has_fault[square_at(x, strtod(place + 1, NULL))] = true;
        } else if (sscanf(line, "the net of %199s", pin) == 1) {
            assert_true(net_of(pin) >= 0);
            findings->is_broken[net_of(pin)] = true;
        }
    }
    pclose(judge);
}

// Returns how many are set.
static int32_t assert_agree(const bool *ours, const bool *theirs, int32_t count) {
    int32_t set = 0, differing = 0;
    for (int32_t i = 0; i < count; i++) {
        if (ours[i] != theirs[i] && ++differing < 20)
            print_message("%d of %d: we find %d, KLayout %d\n", i, count, ours[i], theirs[i]);
        set += ours[i];
    }
    assert_int_equal(differing, 0);
    return set;
}

TEST(klayout_faults_the_same_places_and_nets) {
    lef_read(&lef, (const char *[]){lef_path}, 1);
    Input input = input_read(def_path, ".def");
    def_read(&def, &input, &lef);
    LayoutDb db = layout_db_new(&def, &lef, ALL_SHAPES, ALL_LAYERS);
    DefWiring *damaged = damaged_nets(&db);
    FILE *file = fopen("damaged.def", "w");
    def_write_edited(file, &input, &def, &lef, damaged);
    assert_int_equal(fclose(file), 0);
    Findings ours = {.is_broken = NEW(bool, arrlenu(def.nets))};
    Findings theirs = {.is_broken = NEW(bool, arrlenu(def.nets))};
    find_ourselves(&db, damaged, &ours);
    ask_klayout(&theirs);
    assert_in_range(assert_agree(ours.has_fault, theirs.has_fault, SQUARES), 10,
                    LENGTH(damaged) - 10);
    assert_in_range(assert_agree(ours.is_broken, theirs.is_broken, LENGTH(def.nets)), 10,
                    LENGTH(def.nets) / 2);
    foreach (wiring, damaged)
        wiring_free(wiring);
    arrfree(damaged);
    free(ours.is_broken);
    free(theirs.is_broken);
    layout_db_free(&db);
    def_free(&def);
    input_free(&input);
    lef_free(&lef);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(klayout_faults_the_same_places_and_nets)};
    static char root[PATH_MAX];
    if (!realpath("examples/library/demo.lef", lef_path) ||
        !realpath("examples/designs/uart.def.gz", def_path) || !realpath(".", root) ||
        setenv("ROOT", root, true) || setenv("LEF", lef_path, true) ||
        setenv("DEF", def_path, true))
        return 1;
    return cmocka_run_group_tests(tests, scratch_folder_enter, scratch_folder_leave);
}
