// The design rules and the circuits of one or more cells, as a formula over a lattice.
//
// Each square of metal is used or not, and has a net in each cell. Squares that are too near to be
// apart have the same nets, and a staircase of used squares between them, which leaves no notch.
// Each port takes one square, and a path of squares joins it to its parent. The rules of area and
// wide metal are not in the formula: the drawer adds a clause whenever a solution breaks one.
#ifndef FABVEIL_CAPTIVE_DRAW_FORMULA_H
#define FABVEIL_CAPTIVE_DRAW_FORMULA_H

#include "captive/draw/lattice.h"
#include "captive/draw/sat.h"

// A contact or a via site, with one way to put metal on it.
typedef struct {
    Rect place;
    Block block;
    int32_t terminal; // under a contact; VIA_PORT for a via site
    int32_t port;     // of a via site
    Literal taken;
} Pad;

typedef struct {
    Rect place;
    Literal used;
} ContactSite;

// One cell's part. The lists are stb_ds arrays; cells that share a layer have the same literals.
typedef struct {
    const Schematic *schematic;
    Literal *metal; // a square
    ContactSite *contacts;
    Pad *pads;
} CellTerms;

typedef struct {
    Sat sat;
    const Lattice *lattice;
    CellTerms *cells; // stb_ds array
} Formula;

// The cells, an stb_ds array, share their metal or their contacts. They and the lattice must
// outlive the result. A path never goes back along its main direction, unless `paths_turn`, which
// allows more drawings and takes longer.
Formula formula_new(const Lattice *lattice, Schematic *const *schematics, Role shared,
                    bool paths_turn);
void formula_free(Formula *formula);

#endif
