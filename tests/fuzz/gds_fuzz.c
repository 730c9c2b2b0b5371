#include "captive/library/classes.h"
#include "captive/library/hierarchy.h"
#include "captive/library/import.h"
#include "captive/library/rule_file.h"
#include "harness.h"

void fuzz_one(const Input *input) {
    Gds gds = gds_parse(input->name, input->bytes, input->size);
    Arena arena = {0};
    Rules rules = rules_load("nangate45", &arena);
    Library library = library_new(rules, arena);
    import_gds(&library, &gds, &(Lef){0});
    classify_by_name(&library, rules.patterns);
    freeze_wired_over(&library, &gds);
    mark_blocks(&library, &gds);
    library_free(&library);
    gds_free(&gds);
}
