// Writes an edited library back as GDSII, LEF and Liberty.
#ifndef FABVEIL_CAPTIVE_EXPORT_H
#define FABVEIL_CAPTIVE_EXPORT_H

#include <stdio.h>

#include "captive/edit.h"
#include "captive/source.h"

// A cell as it is to be written: in place of the original for variant 0, else after it.
typedef struct {
    int32_t variant;
    const char *name;
    Edit *edits; // stb_ds array
} Version;

typedef struct {
    const Library *library;
    const Sources *sources;
    Version **versions; // for each of the library's cells an stb_ds array, sorted by variant
} Export;

// Those of the cell with this name, from variant 0 on; NULL if the library has no such cell.
static inline const Version *export_versions(const Export *export, const char *name) {
    const Cell *cell = library_find_cell(export->library, name);
    return cell ? export->versions[cell - export->library->cells] : NULL;
}

// Copies all that was not edited, then reads the result back, and fails unless every edited cell is
// what was meant. A library read from LEF alone is written as its abstracts.
void export_gds(FILE *file, const Export *export);

// New metal becomes part of the pin that it touches, or else an obstruction.
void export_lef(FILE *file, const Export *export);

// Adds an entry for each variant, and says that timing was not characterised again.
void export_liberty(FILE *file, const Export *export);

#endif
