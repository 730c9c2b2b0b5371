// How a LEF macro stands to the cell of which it is the abstract.
#ifndef FABVEIL_CAPTIVE_LIBRARY_ABSTRACT_H
#define FABVEIL_CAPTIVE_LIBRARY_ABSTRACT_H

#include "captive/library/library.h"
#include "eda/lef/lef.h"

typedef struct {
    const LefMacro *macro;
    int32_t layer;       // the rules' metal among the LEF's layers, or NOT_FOUND
    Placement placement; // takes the cell's coordinates to those of the macro's shapes, in pm
} Abstract;

// Of a library read from GDSII: the cell that the macro's FOREIGN names, or else the one of its own
// name. NULL if there is neither.
const Cell *structure_of(const Library *library, const Lef *lef, const LefMacro *macro);

// The macro as the abstract of a GDSII structure, or of the cell made from itself if that is NULL.
Abstract abstract_of(const Rules *rules, const Lef *lef, const LefMacro *macro,
                     const Cell *structure);

// Whether the macros have pins or obstructions, and none on the rules' metal.
bool lef_lacks_metal(const Rules *rules, const Lef *lef);

// Whether all of the macro lies within CELL_REACH. The functions below need that.
bool macro_is_in_reach(const LefMacro *macro);

// These are in the cell's coordinates. The array is new, and holds the shapes on the metal.
Rect abstract_outline(const Abstract *abstract);
Rect *abstract_metal(const Abstract *abstract, const LefShape *shapes);

// NULL if the macro agrees with the cell's metal, so that it can take new metal; else why not.
const char *abstract_misfit(const Abstract *abstract, const Rect *metal);

#endif
