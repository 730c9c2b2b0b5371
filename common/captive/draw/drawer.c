// Any first solution is then improved by wishes, such as "no metal here". Each is granted if the
// solver quickly finds a solution with it and with all those granted before.
#include "captive/draw/drawer.h"

#include <math.h>

#include "base/array.h"
#include "captive/draw/solution.h"
#include "geom/cover.h"

// A conflict takes longer in a larger formula, so the first search gets fewer there.
static const double EFFORT = 3e9; // conflicts times clauses
enum { MOST_CONFLICTS = 20000, WISH_CONFLICTS = 50 };
enum { LARGEST = 3000 };                                      // in drawer_size()
enum { MOST_SQUARES = 1800, MOST_SQUARES_WITH_TURNS = 1300 }; // of a lattice

struct CellDrawer {
    Role layer;
    Schematic **schematics; // stb_ds array
    Lattice lattice;
    bool paths_turn;
    Solution first;
};

typedef struct {
    Literal literal;
    double urgency;
} Wish;

typedef struct {
    Formula formula;
    Solution solution;
    Wish *wishes; // stb_ds array
} Refiner;

static Formula formula_of(const CellDrawer *drawer) {
    return formula_new(&drawer->lattice, drawer->schematics, drawer->layer, drawer->paths_turn);
}

static SatAnswer solve_first(CellDrawer *drawer, bool paths_turn) {
    drawer->paths_turn = paths_turn;
    Formula formula = formula_of(drawer);
    double conflicts = fmin(MOST_CONFLICTS, EFFORT / (double)formula.sat.clauses);
    SatAnswer answer = solution_find(&formula, NULL, (int32_t)conflicts, &drawer->first);
    formula_free(&formula);
    return answer;
}

static SatAnswer solve_on_lattice(CellDrawer *drawer, Grain grain) {
    lattice_free(&drawer->lattice);
    drawer->lattice = lattice_new(drawer->schematics, grain);
    int32_t squares = lattice_size(&drawer->lattice);
    if (squares == 0 || squares > MOST_SQUARES || drawer_size(drawer) > LARGEST)
        return SAT_GAVE_UP;
    SatAnswer answer = squares <= MOST_SQUARES_WITH_TURNS ? solve_first(drawer, true) : SAT_GAVE_UP;
    return answer == SAT_GAVE_UP ? solve_first(drawer, false) : answer;
}

// Twins need not exist, but a single cell has a drawing near its stock one, which is worth more
// time.
static void find_first_solution(CellDrawer *drawer) {
    SatAnswer answer = solve_on_lattice(drawer, GRAIN_VIA);
    if (answer == SAT_IMPOSSIBLE &&
        grain_width(drawer->schematics, GRAIN_WIRE) < drawer->lattice.width)
        answer = solve_on_lattice(drawer, GRAIN_WIRE);
    if (answer == SAT_IMPOSSIBLE && LENGTH(drawer->schematics) == 1)
        solve_on_lattice(drawer, GRAIN_STOCK);
}

// Twins could not be identical where one of them keeps other metal.
static bool have_one_frame(Schematic *const *schematics) {
    foreach (other, schematics)
        if (!*other || !covers_equal((*other)->baseline.rails, schematics[0]->baseline.rails) ||
            !covers_equal((*other)->kept, schematics[0]->kept))
            return false;
    return true;
}

CellDrawer *drawer_new(const DrawRequest *request) {
    CellDrawer *drawer = NEW(CellDrawer, 1);
    drawer->layer = request->layer;
    for (int32_t i = 0; i < request->count; i++)
        arrput(drawer->schematics, schematic_new(request->library, request->cells[i],
                                                 request->mirrored[i], request->keeps_pins));
    if (have_one_frame(drawer->schematics))
        find_first_solution(drawer);
    if (drawer->first)
        return drawer;
    drawer_free(drawer);
    return NULL;
}

int32_t drawer_size(const CellDrawer *drawer) {
    return lattice_size(&drawer->lattice) * LENGTH(drawer->schematics);
}

void drawer_free(CellDrawer *drawer) {
    if (!drawer)
        return;
    foreach (schematic, drawer->schematics)
        schematic_free(*schematic);
    arrfree(drawer->schematics);
    lattice_free(&drawer->lattice);
    free(drawer->first);
    free(drawer);
}

// Grants all of the wishes, but for those known to be impossible, or else none.
static bool grant_together(Refiner *refiner, const Wish *wishes, int32_t count) {
    Sat *sat = &refiner->formula.sat;
    Literal *assumed = NULL;
    bool is_met = true;
    foreach (wish, wishes, ((Span){0, count}))
        if (!sat_excludes(sat, wish->literal)) {
            arrput(assumed, wish->literal);
            is_met &= solution_has(refiner->solution, wish->literal);
        }
    is_met = is_met || solution_find(&refiner->formula, assumed, WISH_CONFLICTS,
                                     &refiner->solution) == SAT_FOUND;
    if (is_met)
        foreach (literal, assumed)
            CLAUSE(sat, *literal);
    arrfree(assumed);
    return is_met;
}

static bool grant(Refiner *refiner, Literal literal) {
    grant_together(refiner, &(Wish){literal}, 1);
    return solution_has(refiner->solution, literal);
}

static int compare_wishes(const void *a, const void *b) {
    const Wish *first = a, *second = b;
    int order = COMPARE(second->urgency, first->urgency);
    return order ? order : COMPARE(first->literal, second->literal);
}

// Many at a time while that works, as one search costs the same for few.
static void grant_wishes(Refiner *refiner) {
    SORT(refiner->wishes, compare_wishes);
    int32_t batch = 1;
    for (int32_t done = 0, count = LENGTH(refiner->wishes); done < count;) {
        batch = MIN(batch, count - done);
        bool is_granted = grant_together(refiner, refiner->wishes + done, batch);
        done += is_granted || batch == 1 ? batch : 0;
        batch = is_granted ? batch + 1 + batch / 2 : (batch + 3) / 4;
    }
    CLEAR(refiner->wishes);
}

// From 0 to 1.
static double share_covered(const Rect *cover, Rect rect) {
    Rect *bare = NULL;
    cover_subtract(rect, cover, &bare);
    double share = 1;
    foreach (part, bare)
        share -= rect_area(*part) / rect_area(rect);
    arrfree(bare);
    return share;
}

// How badly the rectangle fits the pattern: from 0 if it lies within it to 1 if it only touches it,
// and 1 more for each of its widths that it lies away.
static double misfit(const Rect *pattern, Rect rect) {
    double least = CELL_REACH;
    foreach (part, pattern)
        least = fmin(least, MAX(0, MAX(part->x0 - rect.x1, rect.x0 - part->x1)) +
                                MAX(0, MAX(part->y0 - rect.y1, rect.y0 - part->y1)));
    return 1 - share_covered(pattern, rect) + least / (rect.x1 - rect.x0);
}

typedef enum { CLEAR_OUTSIDE, MATCH, CLEAR_ALL } Aim;

// The worst misfits go first. A match fills the places that are mostly within the pattern.
static void wish_for(Refiner *refiner, Literal used, double fit, Aim aim) {
    if (aim == MATCH)
        arrput(refiner->wishes, ((Wish){fit < 0.5 ? used : -used, fabs(fit - 0.5)}));
    else if (aim == CLEAR_ALL || fit >= 1)
        arrput(refiner->wishes, ((Wish){-used, fit}));
}

// With no pattern, each cell's own stock layer is one.
static void refine(Refiner *refiner, Role layer, const Rect *pattern, Aim aim) {
    const Lattice *lattice = refiner->formula.lattice;
    foreach (cell, refiner->formula.cells) {
        const Baseline *stock = &cell->schematic->baseline;
        if (layer == ROLE_METAL)
            foreach_square (i, j, lattice_extent(lattice))
                wish_for(refiner, cell->metal[lattice_index(lattice, i, j)],
                         misfit(pattern ? pattern : stock->metal, lattice_square(lattice, i, j)),
                         aim);
        else
            foreach (site, cell->contacts)
                wish_for(refiner, site->used,
                         misfit(pattern ? pattern : stock->contacts, site->place), aim);
    }
    grant_wishes(refiner);
}

// Whether the pad's metal would join that of a contact in use on the same terminal.
static bool joins_contact(const Refiner *refiner, const CellTerms *cell, const Pad *pad) {
    const Lattice *lattice = refiner->formula.lattice;
    foreach (other, cell->pads)
        if (other->terminal == pad->terminal && refiner->solution[other->taken] &&
            rects_closer(lattice_metal(lattice, other->block), lattice_metal(lattice, pad->block),
                         lattice->reach - lattice->width))
            return true;
    return false;
}

// Keeps the contacts that the terminal has, and adds to them until it has as many as it had.
// Returns whether it is left with under half.
static bool add_contacts(Refiner *refiner, const CellTerms *cell, const Port *port) {
    Rect *made = NULL;
    for (int pass = 0; pass < 2; pass++)
        foreach (pad, cell->pads) {
            if (pad->terminal != port->terminal || LENGTH(made) >= port->contacts ||
                rects_find(made, pad->place) >= 0)
                continue;
            if ((pass ? joins_contact(refiner, cell, pad) : refiner->solution[pad->taken]) &&
                grant(refiner, pad->taken))
                arrput(made, pad->place);
        }
    bool is_thin = 2 * LENGTH(made) < port->contacts;
    arrfree(made);
    return is_thin;
}

// Formulas of the same cells number their variables alike, so the solver can start where it was.
static Refiner refiner_new(const CellDrawer *drawer) {
    Refiner refiner = {formula_of(drawer)};
    Literal *assumed = NULL;
    foreach (cell, refiner.formula.cells) {
        foreach (square, cell->metal)
            arrput(assumed, drawer->first[*square] ? *square : -*square);
        foreach (pad, cell->pads)
            arrput(assumed, drawer->first[pad->taken] ? pad->taken : -pad->taken);
    }
    sat_solve(&refiner.formula.sat, assumed, MOST_CONFLICTS);
    size_t size = (size_t)refiner.formula.sat.variables + 1;
    refiner.solution = NEW(bool, size);
    copy_bytes(refiner.solution, drawer->first, size);
    arrfree(assumed);
    return refiner;
}

static void mirror_back(Edit *edits, Rect outline) {
    foreach (edit, edits) {
        edit->metal = edit_has(edit->metal) ? rect_mirrored_in(edit->metal, outline) : edit->metal;
        if (edit_has(edit->contact))
            edit->contact = rect_mirrored_in(edit->contact, outline);
        if (edit->kind != EDIT_DRAW)
            edit->removed = rect_mirrored_in(edit->removed, outline);
    }
}

Drawing drawer_draw(const CellDrawer *drawer, const Rect *decoy) {
    Refiner refiner = refiner_new(drawer);
    Drawing drawing = {0};
    if (decoy) {
        refine(&refiner, drawer->layer, decoy, CLEAR_OUTSIDE);
        refine(&refiner, drawer->layer, decoy, MATCH);
    }
    refine(&refiner, ROLE_METAL, NULL, CLEAR_OUTSIDE);
    foreach (cell, refiner.formula.cells)
        foreach (port, cell->schematic->ports)
            drawing.thin_connections[cell - refiner.formula.cells] +=
                add_contacts(&refiner, cell, port);
    refine(&refiner, ROLE_CONTACT, NULL, CLEAR_ALL);
    refine(&refiner, ROLE_METAL, NULL, CLEAR_ALL);
    for (int32_t n = 0; n < LENGTH(drawer->schematics); n++) {
        const CellTerms *cell = &refiner.formula.cells[n];
        drawing.edits[n] = solution_edits(&refiner.formula, cell, refiner.solution);
        if (cell->schematic->is_mirrored)
            mirror_back(drawing.edits[n], cell->schematic->cell.outline);
    }
    formula_free(&refiner.formula);
    free(refiner.solution);
    arrfree(refiner.wishes);
    return drawing;
}

void drawing_free(Drawing *drawing) {
    for (int32_t i = 0; i < DRAWN_TOGETHER; i++)
        arrfree(drawing->edits[i]);
}
