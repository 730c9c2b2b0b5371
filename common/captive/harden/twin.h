// Twins: cells of different classes, redrawn so that one layer is identical or its mirror image.
#ifndef FABVEIL_CAPTIVE_HARDEN_TWIN_H
#define FABVEIL_CAPTIVE_HARDEN_TWIN_H

#include "captive/harden/decoy.h"

typedef struct {
    const Cell *cell;
    Edit *edits;              // stb_ds array, a legal redrawing: put a copy into Image.edits
    int32_t group;            // the index of one of the group's cells in the library
    int32_t thin_connections; // those left with under half of their contacts, for the report
} Twin;

// Zeroed but for the first four. The result does not depend on which cells are asked for first.
typedef struct {
    const Library *library; // its rules allow contact edits
    Role layer;             // ROLE_METAL or ROLE_CONTACT
    const int32_t *counts;  // the instances of each cell in a design; NULL for one each
    const Judges *judges;   // if not NULL, each group is drawn as a decoy for them
    Twin *twins;            // stb_ds array: those found so far
    Rect *outlines;         // stb_ds array: of the cells that have been searched
} TwinSearch;

// Finds the twins among all cells that share an outline with one of `cells`, an stb_ds array. The
// groups that hide the most instances are tried first.
void twins_find(TwinSearch *search, const Cell *const *cells);
void twin_search_free(TwinSearch *search);

// NULL if the cell has no twin.
const Twin *twin_of(const TwinSearch *search, const Cell *cell);

#endif
