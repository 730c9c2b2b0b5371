// What a redrawing of one cell must join, and what it must leave alone.
#ifndef FABVEIL_CAPTIVE_DRAW_SCHEMATIC_H
#define FABVEIL_CAPTIVE_DRAW_SCHEMATIC_H

#include "captive/drc/baseline.h"
#include "captive/library/edit.h"

enum { NO_PORT = -1, TO_RAIL = -2, VIA_PORT = -1 };

// A place where a wire ends: a contact on a piece of diffusion or poly, or a pin's via site. The
// ports of one piece of the stock metal form a tree.
typedef struct {
    int32_t net;
    int32_t terminal; // a piece of the baseline's Terminals, or VIA_PORT
    int32_t piece;    // of the stock metal
    int32_t parent;   // an earlier port that it is wired to, TO_RAIL, or NO_PORT for a root
    int32_t contacts; // how many the stock cell has here
    Rect extent;      // of those contacts, or the place of the pin's first label
} Port;

// The lists are stb_ds arrays.
typedef struct {
    Cell cell; // mirrored, if it is to be drawn so
    bool is_mirrored;
    Baseline baseline;
    int32_t *pieces; // of the stock metal
    Rect *erased;    // the stock metal that is drawn again
    Rect *kept;      // the rest of it, but for the rails
    Port *ports;
} Schematic;

// NULL if the cell cannot be redrawn, or if nothing is left to draw. With `keeps_pins`, every piece
// of metal that has a label stays. The rules must allow contact edits, and outlive the result.
Schematic *schematic_new(const Library *library, const Cell *cell, bool is_mirrored,
                         bool keeps_pins);
void schematic_free(Schematic *schematic);

// The net of the stock metal that the rectangle touches, or -1.
int32_t schematic_net_at(const Schematic *schematic, Rect place);

// The piece of the stock metal that the rectangle touches, or -1.
int32_t schematic_piece_at(const Schematic *schematic, Rect place);

// Mirrors left and right within a cell's outline.
static inline Rect rect_mirrored_in(Rect rect, Rect outline) {
    int32_t sum = outline.x0 + outline.x1;
    return (Rect){sum - rect.x1, rect.y0, sum - rect.x0, rect.y1};
}

#endif
