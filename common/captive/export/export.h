// Writes an edited library back as GDSII, LEF and Liberty.
#ifndef FABVEIL_CAPTIVE_EXPORT_EXPORT_H
#define FABVEIL_CAPTIVE_EXPORT_EXPORT_H

#include <stdio.h>

#include "captive/library/abstract.h"
#include "captive/library/edit.h"
#include "captive/library/source.h"

// A cell as it is to be written: in place of the original for variant 0, else after it.
typedef struct {
    int32_t variant;
    const char *name;
    Edit *edits; // stb_ds array
} CellVersion;

typedef struct {
    const Library *library;
    const Sources *sources;
    CellVersion **versions; // for each of the library's cells an stb_ds array, sorted by variant
} Export;

// Those of the cell with this name, from variant 0 on; NULL if the library has no such cell.
static inline const CellVersion *export_versions(const Export *export, const char *name) {
    const Cell *cell = library_find_cell(export->library, name);
    return cell ? export->versions[cell - export->library->cells] : NULL;
}

// The cell of which the macro is the abstract; NULL if the library has none.
static inline const Cell *export_cell_of(const Export *export, const Lef *lef,
                                         const LefMacro *macro) {
    return export->sources->pieces[SOURCE_GDS] ? structure_of(export->library, lef, macro)
                                               : library_find_cell(export->library, macro->name);
}

// The cells and variants as export_gds() writes them, each with the edits of those that it places.
// The caller frees the library.
Library export_as_written(const Export *export);

// Copies all that was not edited, then reads the result back, and fails unless every edited cell is
// what was meant. A library read from LEF alone is written as its abstracts.
void export_gds(FILE *file, const Export *export);

// Gives each macro the new metal of its cell, as part of a pin or as an obstruction. A redrawn
// cell's takes the place of the macro's own.
void export_lef(FILE *file, const Export *export);

// Adds an entry for each variant, and says that timing was not characterised again.
void export_liberty(FILE *file, const Export *export);

#endif
