#include "captive/draw/solution.h"

#include "base/array.h"
#include "captive/drc/check.h"
#include "geom/cover.h"

enum { MOST_FAULTS = 40 }; // in one search

static Solution read_solution(const Formula *formula) {
    const Sat *sat = &formula->sat;
    Solution solution = NEW(bool, sat->variables + 1);
    foreach (cell, formula->cells) {
        foreach (square, cell->metal)
            solution[*square] = sat_holds(sat, *square);
        foreach (site, cell->contacts)
            solution[site->used] = sat_holds(sat, site->used);
        foreach (pad, cell->pads)
            solution[pad->taken] = sat_holds(sat, pad->taken);
    }
    return solution;
}

// Where the labels of a piece of the stock metal go.
static Rect home_of(const CellTerms *cell, const bool *solution, int32_t piece) {
    const Schematic *schematic = cell->schematic;
    foreach (pad, cell->pads)
        if (pad->terminal == VIA_PORT && solution[pad->taken] &&
            schematic->ports[pad->port].piece == piece)
            return pad->place;
    foreach (rail, schematic->baseline.rails)
        if (schematic_piece_at(schematic, *rail) == piece)
            return *rail;
    return (Rect){0};
}

Edit *solution_edits(const Formula *formula, const CellTerms *cell, const bool *solution) {
    const Schematic *schematic = cell->schematic;
    Edit *edits = NULL;
    foreach (rect, schematic->erased)
        arrput(edits, ((Edit){EDIT_ERASE, .removed = *rect}));
    Rect *metal = lattice_rects(formula->lattice, solution + cell->metal[0]);
    foreach (rect, metal)
        arrput(edits, ((Edit){EDIT_DRAW, *rect}));
    arrfree(metal);
    foreach (site, cell->contacts)
        if (solution[site->used])
            arrput(edits, ((Edit){EDIT_DRAW, .contact = site->place}));
    foreach (label, schematic->cell.labels) {
        Rect at = rect_at(label->at);
        if (cover_touches(schematic->erased, at) && !cover_touches(schematic->baseline.rails, at))
            arrput(edits,
                   ((Edit){EDIT_LABEL, home_of(cell, solution, schematic_piece_at(schematic, at)),
                           .removed = at}));
    }
    return edits;
}

// A piece that is too small must go or grow.
static void forbid_small_piece(Formula *formula, const CellTerms *cell, const bool *solution,
                               Rect part) {
    const Lattice *lattice = formula->lattice;
    foreach_square (i, j, lattice_overlapping(lattice, rect_grown(part, 1))) {
        Literal square = cell->metal[lattice_index(lattice, i, j)];
        sat_or(&formula->sat, solution[square] ? -square : square);
    }
    sat_end(&formula->sat);
}

// Some of the metal that makes the marker must go. Of a long marker, one stretch is enough to
// blame.
static void forbid_marker(Formula *formula, const CellTerms *cell, const bool *solution,
                          Marker fault) {
    const Lattice *lattice = formula->lattice;
    const Rules *rules = cell->schematic->baseline.rules;
    Rect blamed = rect_grown(fault.place, 1);
    if (fault.rule == VIOLATION_WIDE_SPACE || fault.rule == VIOLATION_WIDE_MARGIN) {
        blamed = rect_grown(blamed, MAX(1, rules->wide->width - lattice->width));
        blamed.x1 = MIN(blamed.x1, blamed.x0 + MAX(rules->wide->length, 2 * lattice->reach));
        blamed.y1 = MIN(blamed.y1, blamed.y0 + MAX(rules->wide->length, 2 * lattice->reach));
    }
    foreach_square (i, j, lattice_overlapping(lattice, blamed)) {
        Literal square = cell->metal[lattice_index(lattice, i, j)];
        if (solution[square])
            sat_or(&formula->sat, -square);
    }
    sat_end(&formula->sat);
}

static bool forbid_faults(Formula *formula, const bool *solution) {
    foreach (cell, formula->cells) {
        Edit *edits = solution_edits(formula, cell, solution);
        Marker fault = check_redrawing(&cell->schematic->baseline, edits);
        arrfree(edits);
        if (fault.rule == VIOLATION_METAL_AREA)
            forbid_small_piece(formula, cell, solution, fault.place);
        else if (fault.rule)
            forbid_marker(formula, cell, solution, fault);
        if (fault.rule)
            return true;
    }
    return false;
}

SatAnswer solution_find(Formula *formula, const Literal *assumed, int32_t conflicts,
                        Solution *solution) {
    for (int faults = 0; faults < MOST_FAULTS; faults++) {
        SatAnswer answer = sat_solve(&formula->sat, assumed, conflicts);
        if (answer != SAT_FOUND)
            return answer;
        Solution found = read_solution(formula);
        if (!forbid_faults(formula, found)) {
            free(*solution);
            *solution = found;
            return SAT_FOUND;
        }
        free(found);
    }
    return SAT_GAVE_UP;
}
