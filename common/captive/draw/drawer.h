// Draws the metal and the contacts of cells again, over their own transistors. A drawing keeps the
// rails, the metal at the cell's edge, the circuit and every rule, and gives each pin a via site on
// the routing tracks. The same request gives the same drawing on any thread.
#ifndef FABVEIL_CAPTIVE_DRAW_DRAWER_H
#define FABVEIL_CAPTIVE_DRAW_DRAWER_H

#include "captive/library/edit.h"

enum { DRAWN_TOGETHER = 4 }; // at most

// Cells of one outline that are to be identical on one layer; often a single cell.
typedef struct {
    const Library *library; // its rules allow contact edits
    Role layer;             // ROLE_METAL or ROLE_CONTACT
    int32_t count;
    const Cell *cells[DRAWN_TOGETHER];
    bool mirrored[DRAWN_TOGETHER]; // such a cell has the mirror image of the shared layer
    bool keeps_pins;               // only metal that belongs to no pin is drawn again
} DrawRequest;

// For each cell an stb_ds array of edits, which is a legal redrawing.
typedef struct {
    Edit *edits[DRAWN_TOGETHER];
    int32_t thin_connections[DRAWN_TOGETHER]; // those left with under half of their contacts
} Drawing;

typedef struct CellDrawer CellDrawer;

// NULL if there is no drawing, or the solver finds none within its limit of effort.
CellDrawer *drawer_new(const DrawRequest *request);
void drawer_free(CellDrawer *drawer);

// The squares of its lattice, times its cells: some hundreds for a simple gate.
int32_t drawer_size(const CellDrawer *drawer);

// A drawing whose layer is as like `decoy`, an stb_ds array, as the solver can make it. With NULL
// its wires are short, and near the stock ones. Second contacts are added where they fit.
Drawing drawer_draw(const CellDrawer *drawer, const Rect *decoy);
void drawing_free(Drawing *drawing);

#endif
