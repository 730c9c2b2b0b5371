#include "layout/rewrite.h"

#include "layout/antenna.h"
#include "layout/change.h"
#include "layout/connectivity.h"
#include "layout/wiring.h"

#define NOT_WRITTEN "; nothing is written. Please report this, and try another seed"

typedef struct {
    LayoutDb db;
    Drc drc;
    DefWiring *wirings;
} Version;

static void version_open(Version *version, const Def *def, const Lef *lef) {
    version->db = layout_db_new(def, lef, ALL_SHAPES, ALL_LAYERS);
    version->drc = drc_new(&version->db);
    version->wirings = wirings_of_design(def);
}

static void version_close(Version *version) {
    foreach (wiring, version->wirings)
        wiring_free(wiring);
    arrfree(version->wirings);
    drc_free(&version->drc);
    layout_db_free(&version->db);
}

static void check_net(Version *before, Version *after, const DefWiring *meant) {
    const Def *def = after->db.def;
    int32_t net = meant->net;
    const char *name = def->nets[net].name;
    if (net_is_open(&after->db, net, &(int32_t){0}))
        fail("the new wiring leaves net '%s' open" NOT_WRITTEN, name);
    if (antenna_is_worse(&before->db, &before->wirings[net], meant))
        fail("the new wiring of net '%s' breaks an antenna rule" NOT_WRITTEN, name);
    WiringChange change =
        change_between(&before->db, &before->wirings[net], &after->db, &after->wirings[net]);
    Violation *violations = change_violations(&after->drc, &change);
    Violation *known = violations ? change_violations(&before->drc, &change) : NULL;
    violations_forgive(violations, known);
    foreach (violation, violations)
        fail("the new wiring of net '%s' has a fault (%s) on %s at (%g, %g) µm" NOT_WRITTEN, name,
             drc_rule_name(violation->rule), after->db.lef->layers[violation->layer].name,
             (double)violation->place.x0 / def->units, (double)violation->place.y0 / def->units);
    arrfree(known);
    arrfree(violations);
    change_free(&change);
}

void rewrite_checked(FILE *file, const Input *input, const Def *def, const Lef *lef,
                     const DefWiring *rewired) {
    Input text = {.name = "the new DEF"};
    FILE *memory = open_memstream(&text.bytes, &text.size);
    if (!memory)
        fail(OUT_OF_MEMORY);
    def_write_edited(memory, input, def, lef, rewired);
    if (fclose(memory))
        fail(OUT_OF_MEMORY);
    Def written;
    def_read(&written, &text, lef);
    Version before, after;
    version_open(&before, def, lef);
    version_open(&after, &written, lef);
    foreach (wiring, rewired)
        check_net(&before, &after, wiring);
    fwrite(text.bytes, 1, text.size, file);
    version_close(&after);
    version_close(&before);
    def_free(&written);
    free(text.bytes);
}
