// The places where a redrawing may put metal: squares as wide as a wire, at the crossings of a few
// unevenly spaced columns and rows. Neighbours touch or overlap.
#ifndef FABVEIL_CAPTIVE_DRAW_LATTICE_H
#define FABVEIL_CAPTIVE_DRAW_LATTICE_H

#include "captive/draw/schematic.h"

// The lists are stb_ds arrays. Squares are numbered row by row from the bottom.
typedef struct {
    int32_t *xs, *ys; // the squares' left and lower edges, rising
    int32_t width;    // of a square
    int32_t reach;    // squares whose edges differ by less on both axes are too near to be apart
    Rect *landings;   // the via sites
} Lattice;

// Columns and rows x0 <= i < x1 and y0 <= j < y1.
typedef Rect Block;

// NOLINTBEGIN(bugprone-macro-parentheses)
// NOLINTBEGIN(bugprone-macro-parentheses)
#define foreach_square(i, j, block)                   \
    for (int32_t j = (block).y0; j < (block).y1; j++) \
        for (int32_t i = (block).x0; i < (block).x1; i++)
// NOLINTEND(bugprone-macro-parentheses)
// NOLINTEND(bugprone-macro-parentheses)

// Each is finer than the one before, which allows more drawings and takes longer.
typedef enum {
    GRAIN_VIA,   // wires are as wide as the metal under a via
    GRAIN_WIRE,  // as narrow as the rules allow, if the cells have such metal themselves
    GRAIN_STOCK, // and may also lie along every edge of the stock metal
} Grain;

// One that suits all of an stb_ds array of cells with one outline: it has squares over their
// contacts and the via sites, and as near to those and to the rails as another net may come.
Lattice lattice_new(Schematic *const *schematics, Grain grain);

// The side of such a lattice's squares.
int32_t grain_width(Schematic *const *schematics, Grain grain);
void lattice_free(Lattice *lattice);

static inline Block lattice_extent(const Lattice *lattice) {
    return (Block){0, 0, LENGTH(lattice->xs), LENGTH(lattice->ys)};
}

static inline int32_t lattice_size(const Lattice *lattice) {
    return LENGTH(lattice->xs) * LENGTH(lattice->ys);
}

static inline int32_t lattice_index(const Lattice *lattice, int32_t i, int32_t j) {
    return j * LENGTH(lattice->xs) + i;
}

static inline Rect lattice_metal(const Lattice *lattice, Block block) {
    return (Rect){lattice->xs[block.x0], lattice->ys[block.y0],
                  lattice->xs[block.x1 - 1] + lattice->width,
                  lattice->ys[block.y1 - 1] + lattice->width};
}

static inline Rect lattice_square(const Lattice *lattice, int32_t i, int32_t j) {
    return lattice_metal(lattice, (Block){i, j, i + 1, j + 1});
}

// The smallest block whose metal holds the rectangle; all 0 if there is none. Where several
// single columns or rows would do, it has the lowest or else the highest.
Block lattice_covering(const Lattice *lattice, Rect rect, bool lowest);

// The squares that overlap the rectangle.
Block lattice_overlapping(const Lattice *lattice, Rect rect);

// A new stb_ds array of the largest rectangles that the used squares make; a flag a square.
Rect *lattice_rects(const Lattice *lattice, const bool *used);

// A new stb_ds array of the places for a contact that are legal in all of `count` cells.
Rect *lattice_contacts(const Lattice *lattice, Schematic *const *schematics, int32_t count);

#endif
