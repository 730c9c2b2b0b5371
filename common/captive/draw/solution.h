// Legal solutions of a formula, and the edits that they stand for.
#ifndef FABVEIL_CAPTIVE_DRAW_SOLUTION_H
#define FABVEIL_CAPTIVE_DRAW_SOLUTION_H

#include "captive/draw/formula.h"

// A flag for each variable; only those of the cells' terms are set. NULL for none.
typedef bool *Solution;

static inline bool solution_has(const bool *solution, Literal literal) {
    return solution[abs(literal)] == (literal > 0);
}

// Solves under the assumptions, an stb_ds array, until check_redrawing() passes every cell. Each
// fault on the way becomes a clause. Replaces `*solution` only if it finds one; free() it.
SatAnswer solution_find(Formula *formula, const Literal *assumed, int32_t conflicts,
                        Solution *solution);

// A new stb_ds array: the redrawing of one cell, as its schematic faces.
Edit *solution_edits(const Formula *formula, const CellTerms *cell, const bool *solution);

#endif
