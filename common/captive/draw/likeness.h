// How alike two cells are on one layer.
#ifndef FABVEIL_CAPTIVE_DRAW_LIKENESS_H
#define FABVEIL_CAPTIVE_DRAW_LIKENESS_H

#include "captive/library/library.h"

// A new stb_ds array: the cell's layer, mirrored or not, moved to the middle of `outline`.
Rect *layer_centred(const Cell *cell, int32_t layer, bool is_mirrored, Rect outline);

// The Dice coefficient of two stb_ds arrays: 0 if they share no area, 1 if they share all.
double likeness(const Rect *a, const Rect *b);

#endif
