// Makes a library's cells from GDSII structures and LEF macros.
#ifndef FABVEIL_CAPTIVE_LIBRARY_IMPORT_H
#define FABVEIL_CAPTIVE_LIBRARY_IMPORT_H

#include "captive/library/library.h"
#include "eda/gds/gds.h"
#include "eda/lef/lef.h"

// A structure that places too many shapes is not; its cell is CELL_TOO_LARGE.
static inline bool is_flattened(const GdsStructure *structure) {
    return structure->placed_size <= 100000;
}

// Fails unless the file's database unit is a whole number of picometres.
int32_t gds_unit_in_pm(const Gds *gds);

// Adds a cell for each structure, flattened, and sorts the library. Cells have no class yet.
// A macro of `lef`, which may be empty, adds its pins, and an outline if the structure has none.
void import_gds(Library *library, const Gds *gds, const Lef *lef);

// Adds a cell for each macro, with the shapes of its pins and obstructions, and sorts the library.
void import_lef(Library *library, const Lef *lef);

#endif
