#include "split/cut/extract.h"

#include <strings.h>

#include "layout/connectivity.h"
#include "split/cut/cut.h"
#include "split/cut/def_nets.h"
#include "split/cut/feol_input.h"
#include "split/cut/whole_design.h"
#include "split/design/design_check.h"

int32_t split_layer_named(const Lef *lef, const char *name) {
    if (!lef->routing)
        fail("%s: no LEF file defines a routing layer; add the technology LEF with another --lef",
             lef->files[0].name);
    const LefLayer *exact = lef_layer(lef, name);
    if (exact && exact->type == LEF_ROUTING)
        return exact->level;
    char *end = NULL;
    long number = strtol(name, &end, 10);
    Arena arena = {0};
    const char *names = "";
    for (int32_t level = 0; level < LENGTH(lef->routing); level++) {
        const char *known = lef->layers[lef->routing[level]].name;
        if (strcasecmp(known, name) == 0 || (!*end && number == level + 1)) {
            arena_free(&arena);
            return level;
        }
        names = arena_format(&arena, "%s%s, ", names, known);
    }
    fail("--split %s is no routing layer; choose one of %sor a number from 1 to %d", name, names,
         LENGTH(lef->routing));
}

static void note_unscored(const char *file, const AnswerKey *key) {
    static const char *const FAULTS[NET_FAULTS] = {
        "inout", "with several drivers", "undriven", "unrouted", "open", "tied above the split"};
    Arena arena = {0};
    const char *list = "";
    for (NetFault fault = 0; fault < NET_FAULTS; fault++)
        if (key->unscored[fault])
            list = arena_format(&arena, "%s%s%d %s", list, *list ? ", " : "", key->unscored[fault],
                                FAULTS[fault]);
    if (*list)
        note("%s: nets that will not be scored: %s", file, list);
    arena_free(&arena);
}

static bool has_output(const Design *design, const Master *master) {
    foreach (terminal, design->terminals, master_terminals(master))
        if (terminal->is_output)
            return true;
    return false;
}

static void note_missing_liberty(const char *file, const Liberty *liberty, const Design *design) {
    const char *example = NULL;
    int32_t missing = 0;
    foreach (master, design->masters)
        if (has_output(design, master) && !liberty_cell(liberty, master->name)) {
            example = master->name;
            missing++;
        }
    if (missing && liberty->files)
        note("%s: no Liberty file describes %d of its kinds of cell, such as %s", file, missing,
             example);
}

static void note_shorts(const char *file, const Def *def, Shorts shorts) {
    if (shorts.nets)
        note("%s: the wiring of %d nets is shorted, such as %s and %s; they are kept apart", file,
             shorts.nets, def->nets[shorts.example[0]].name, def->nets[shorts.example[1]].name);
}

void design_extract(const Technology *technology, const Def *def, const char *file, Design *design,
                    AnswerKey *key) {
    WholeDesign whole;
    whole_design_build(&whole, def, &technology->lef, &technology->liberty);
    if (whole.unplaced_cells)
        note("%s: %d components are not placed and are left out", file, whole.unplaced_cells);
    Shorts shorts = {0};
#pragma omp task shared(shorts)
    shorts = messages_are_quiet() ? shorts : shorts_find(def, &technology->lef);
    design_cut(&whole.design, whole.lacks_pins, technology->split, design, key);
#pragma omp taskwait
    LayoutState state = layout_state(&whole.design, design, key);
    if (state != LAYOUT_FEOL_NO_VIAS)
        note_shorts(file, def, shorts);
    whole_design_free(&whole);
    if (state == LAYOUT_FEOL_NO_VIAS)
        design_infer_virtual_pins(design);
    if (state == LAYOUT_FEOL_NAMED) {
        note("%s: the wiring above %s is missing, so the nets that need it are open", file,
             design->layers[design->split].name);
    } else if (state != LAYOUT_COMPLETE) {
        answer_key_free(key);
        note("%s: the wiring above %s is missing, so there is no answer key%s", file,
             design->layers[design->split].name,
             state == LAYOUT_FEOL ? "" : " and virtual pins are inferred from loose ends");
    }
    InvalidRow invalid = design_invalid_row(design);
    if (invalid.list)
        fail("%s: one of its %s reaches beyond the limit of %d microns", file, invalid.list,
             DESIGN_COORDINATE_LIMIT / design->units);
    if (key->fragments)
        answer_key_name_nets(key, design, def, &technology->lef);
    note_missing_liberty(file, &technology->liberty, design);
    note_unscored(file, key);
}
