#include "captive/library/placed_design.h"

#include "captive/library/abstract.h"

PlacedDesign placed_design_read(const char *path, const Library *library, const Sources *sources) {
    if (!sources->pieces[SOURCE_LEF])
        fail("%s: a design is read against its LEF, which the stream lacks; give lib2cell the "
             "technology and the cells with --lef",
             path);
    PlacedDesign design = {.counts = NEW(int32_t, arrlenu(library->cells))};
    sources_parse_technology(sources, &design.lef);
    Input input = input_read(path, "def");
    def_read(&design.def, &input, &design.lef);
    input_free(&input);
    foreach (macro, design.lef.macros) {
        const Cell *cell = structure_of(library, &design.lef, macro);
        arrput(design.cells, cell && !cell->block ? cell : NULL);
    }
    int32_t found = 0;
    foreach (component, design.def.components) {
        const Cell *cell = placed_cell(&design, component);
        if (cell) {
            design.counts[cell - library->cells]++;
            found++;
        }
    }
    if (!found)
        fail("%s: no cell of the library is placed in this design; give a placed DEF", path);
    if (found < LENGTH(design.def.components))
        note("%s: left out %d components that are not placed, or are no cells of the library", path,
             LENGTH(design.def.components) - found);
    return design;
}

void placed_design_free(PlacedDesign *design) {
    def_free(&design->def);
    lef_free(&design->lef);
    arrfree(design->cells);
    free(design->counts);
}
