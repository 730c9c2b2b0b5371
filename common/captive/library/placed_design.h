// A placed design, with the library's cell for each of its components.
#ifndef FABVEIL_CAPTIVE_LIBRARY_PLACED_DESIGN_H
#define FABVEIL_CAPTIVE_LIBRARY_PLACED_DESIGN_H

#include "captive/library/library.h"
#include "captive/library/source.h"
#include "eda/def/def.h"

typedef struct {
    Lef lef;
    Def def;
    const Cell **cells; // for each of the LEF's macros; NULL if the library has none
    int32_t *counts;    // for each of the library's cells, its placed instances
} PlacedDesign;

// Reads a DEF against the LEF that travels with the library. Fails if there is none, or if the
// design places no cell of the library.
PlacedDesign placed_design_read(const char *path, const Library *library, const Sources *sources);
void placed_design_free(PlacedDesign *design);

// NULL unless the component is placed, and is a cell of the library.
static inline const Cell *placed_cell(const PlacedDesign *design, const DefComponent *component) {
    return component->is_placed ? design->cells[component->macro] : NULL;
}

#endif
