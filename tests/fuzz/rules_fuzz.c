// Rule files, with a check of one edit under them, and class maps.
#include "base/embed.h"
#include "captive/drc/check.h"
#include "captive/library/classes.h"
#include "captive/library/import.h"
#include "captive/library/rule_file.h"
#include "harness.h"

EMBED(lef_text, "tests/fixtures/cells/toy.lef");

static Lef lef;

void fuzz_prepare(void) {
    files_hold(lef_text);
    lef_read(&lef, (const char *[]){"toy.lef"}, 1);
}

void fuzz_one(const Input *input) {
    bool is_map = *input->bytes == '"';
    Arena arena = {0};
    Rules rules = rules_load(is_map ? "nangate45" : "./input", &arena);
    Library library = library_new(rules, arena);
    library_set_unit(&library, PM_PER_NM / 4);
    import_lef(&library, &lef);
    if (is_map)
        classify_by_map(&library, input->name);
    else
        classify_by_name(&library, rules.patterns);
    Edit *edits = NULL;
    arrput(edits, ((Edit){EDIT_ISLAND, {100000, 600000, 165000, 665000}}));
    foreach (cell, library.cells)
        check_edits(&library.rules, cell, edits);
    arrfree(edits);
    library_free(&library);
}
