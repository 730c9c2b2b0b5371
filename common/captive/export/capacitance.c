#include "captive/export/capacitance.h"

#include <math.h>

#include "base/array.h"
#include "captive/drc/connectivity.h"
#include "geom/touching.h"

// From the bottom up.
typedef enum { SUBSTRATE, DIFFUSION, POLY, METAL, UPPER, LEVELS } Level;

enum { NO_NET = -1 };

// A stretch of one horizontal strip of the cell, over which no level changes.
typedef struct {
    double from, to; // µm
    int32_t net[LEVELS];
} Tile;

typedef struct {
    const Rules *rules;
    Coupling coupling[LEVELS]; // of each level with the metal
    OwnedRect *rects;          // stb_ds array; the layer is a Level, and the owner a net
    double *totals;            // aF on each net
    Tile *tiles;               // stb_ds array: the strip at hand
    double height;             // of that strip, in µm
} Extraction;

bool capacitance_is_known(const Rules *rules) {
    return rules->area_capacitance > 0 && rules->edge_capacitance > 0;
}

static void couple(Extraction *cell, int32_t a, int32_t b, double per_height) {
    if (a == b)
        return;
    if (a != NO_NET)
        cell->totals[a] += per_height * cell->height;
    if (b != NO_NET)
        cell->totals[b] += per_height * cell->height;
}

static Level level_under_metal(const Extraction *cell, const Tile *tile) {
    Level level = POLY;
    while (level > SUBSTRATE && (tile->net[level] == NO_NET || cell->coupling[level].area == 0))
        level--;
    return level;
}

static void add_areas(Extraction *cell) {
    foreach (tile, cell->tiles) {
        int32_t net = tile->net[METAL];
        if (net == NO_NET)
            continue;
        Level below = level_under_metal(cell, tile);
        couple(cell, net, tile->net[below], cell->coupling[below].area * (tile->to - tile->from));
        if (tile->net[UPPER] != NO_NET)
            couple(cell, net, tile->net[UPPER],
                   cell->coupling[UPPER].area * (tile->to - tile->from));
    }
}

// The share of an edge's fringe that lands within this many µm. It spreads about as far as the two
// layers lie apart, which their capacitance for each area tells.
static double fringe_within(double distance, Coupling coupling) {
    static const double PERMITTIVITY = 50; // aF/µm
    return M_2_PI * atan(distance * coupling.area / PERMITTIVITY);
}

// Of the tile's edge on the side of `step`, the fringe that lands on another tile.
static double fringe_on(const Tile *other, const Tile *tile, int step, Coupling coupling) {
    double edge = step > 0 ? tile->to : tile->from;
    return fabs(fringe_within(fabs(other->to - edge), coupling) -
                fringe_within(fabs(other->from - edge), coupling));
}

static bool is_in_strip(const Extraction *cell, int32_t index) {
    return index >= 0 && index < LENGTH(cell->tiles);
}

static void add_metal_edge(Extraction *cell, int32_t index, int step) {
    const Tile *tile = &cell->tiles[index];
    const Sidewall *sidewall = &cell->rules->sidewall;
    int32_t net = tile->net[METAL];
    for (int32_t i = index + step; is_in_strip(cell, i); i += step) {
        const Tile *other = &cell->tiles[i];
        // Without a figure for the sidewall, the fringe that a neighbour takes stands in for it.
        if (other->net[METAL] != NO_NET && sidewall->factor > 0) {
            double gap = step > 0 ? other->from - tile->to : tile->from - other->to;
            if (step > 0)
                couple(cell, net, other->net[METAL], sidewall->factor / (gap + sidewall->offset));
            return;
        }
        Level level = level_under_metal(cell, other);
        Coupling below = cell->coupling[level], above = cell->coupling[UPPER];
        couple(cell, net, other->net[level],
               below.from_metal * fringe_on(other, tile, step, below));
        if (other->net[UPPER] != NO_NET)
            couple(cell, net, other->net[UPPER],
                   above.from_metal * fringe_on(other, tile, step, above));
    }
}

static void add_other_edge(Extraction *cell, Level level, int32_t index, int step) {
    const Tile *tile = &cell->tiles[index];
    Coupling coupling = cell->coupling[level];
    if (level == POLY && cell->tiles[index + step].net[DIFFUSION] != NO_NET)
        return; // the field at the side of a gate goes into the transistor
    for (int32_t i = index + step; is_in_strip(cell, i) && cell->tiles[i].net[level] == NO_NET;
         i += step)
        if (cell->tiles[i].net[METAL] != NO_NET)
            couple(cell, tile->net[level], cell->tiles[i].net[METAL],
                   coupling.to_metal * fringe_on(&cell->tiles[i], tile, step, coupling));
}

// The strip begins and ends with an empty tile.
static void add_edges(Extraction *cell) {
    for (int32_t i = 1; i < LENGTH(cell->tiles) - 1; i++)
        for (Level level = DIFFUSION; level < LEVELS; level++)
            for (int step = -1; step <= 1; step += 2) {
                if (cell->tiles[i].net[level] == NO_NET ||
                    cell->tiles[i + step].net[level] != NO_NET)
                    continue;
                if (level == METAL)
                    add_metal_edge(cell, i, step);
                else
                    add_other_edge(cell, level, i, step);
            }
}

static int compare_coordinates(const void *a, const void *b) {
    return COMPARE(*(const int32_t *)a, *(const int32_t *)b);
}

// A new stb_ds array of the distinct x of the rectangles' sides, in order, between two far ends.
static int32_t *cuts_of(const OwnedRect *rects) {
    int32_t *cuts = NULL, count = 0;
    arrput(cuts, EVERYWHERE.x0);
    arrput(cuts, EVERYWHERE.x1);
    foreach (owned, rects) {
        arrput(cuts, owned->rect.x0);
        arrput(cuts, owned->rect.x1);
    }
    SORT(cuts, compare_coordinates);
    for (int32_t i = 1; i < LENGTH(cuts); i++)
        if (cuts[i] != cuts[count])
            cuts[++count] = cuts[i];
    arrsetlen(cuts, (size_t)count + 1);
    return cuts;
}

static void cut_strip(Extraction *cell, int32_t bottom, int32_t top) {
    OwnedRect *crossing = NULL;
    foreach (owned, cell->rects)
        if (owned->rect.y0 < top && owned->rect.y1 > bottom)
            arrput(crossing, *owned);
    int32_t *cuts = cuts_of(crossing);
    CLEAR(cell->tiles);
    cell->height = ((double)top - bottom) / PM_PER_UM;
    for (int32_t i = 0; i < LENGTH(cuts) - 1; i++) {
        Tile tile = {(double)cuts[i] / PM_PER_UM,
                     (double)cuts[i + 1] / PM_PER_UM,
                     {NO_NET, NO_NET, NO_NET, NO_NET, NO_NET}};
        foreach (owned, crossing)
            if (owned->rect.x0 <= cuts[i] && owned->rect.x1 > cuts[i])
                tile.net[owned->layer] = owned->owner;
        arrput(cell->tiles, tile);
    }
    arrfree(cuts);
    arrfree(crossing);
}

// Each pass turns the cell over, and sees the edges that then run across its strips.
static void extract(Extraction *cell) {
    for (int pass = 0; pass < 2; pass++) {
        int32_t *cuts = cuts_of(cell->rects);
        foreach (owned, cell->rects)
            owned->rect = rect_transposed(owned->rect);
        for (int32_t i = 0; i < LENGTH(cuts) - 1; i++) {
            cut_strip(cell, cuts[i], cuts[i + 1]);
            add_edges(cell);
            if (pass == 0)
                add_areas(cell);
        }
        arrfree(cuts);
    }
}

// Returns the layer above the metal, or NO_LAYER.
static int32_t take_couplings(Extraction *cell) {
    const Rules *rules = cell->rules;
    int32_t upper = NO_LAYER;
    cell->coupling[SUBSTRATE] =
        (Coupling){NO_LAYER, rules->area_capacitance, rules->edge_capacitance};
    foreach (coupling, rules->couplings) {
        Level level = coupling->layer == rules->layer_of[ROLE_ACTIVE] ? DIFFUSION
                      : coupling->layer == rules->layer_of[ROLE_POLY] ? POLY
                                                                      : UPPER;
        cell->coupling[level] = *coupling;
        upper = level == UPPER ? coupling->layer : upper;
    }
    return upper;
}

// Adds the rectangles above the metal to the sets in `nets`, through the vias.
static void add_upper_metal(Extraction *cell, const Terminals *terminals, const Rect *upper,
                            int32_t **nets) {
    OwnedRect *joined = NULL;
    for (int32_t via = terminals->below; via < terminals->first_label; via++)
        arrput(joined, ((OwnedRect){terminals->rects[via], UPPER, via}));
    foreach (rect, upper) {
        OwnedRect owned = {*rect, UPPER, LENGTH(*nets)};
        arrput(*nets, owned.owner);
        arrput(joined, owned);
        arrput(cell->rects, owned);
    }
    join_touching(joined, LENGTH(joined), *nets);
    arrfree(joined);
}

// Fills in `rects`, and returns the sets of connectivity_find() with the upper metal added.
static int32_t *trace(Extraction *extraction, const Cell *cell, const Terminals *terminals) {
    const Rules *rules = extraction->rules;
    Rect *metal = cell_rects(cell, rules->layer_of[ROLE_METAL]);
    Rect *contacts = cell_rects(cell, rules->layer_of[ROLE_CONTACT]);
    Rect *upper = cell_rects(cell, take_couplings(extraction));
    int32_t *nets = connectivity_find(terminals, metal, contacts);
    for (int32_t i = 0; i < terminals->below; i++)
        arrput(extraction->rects,
               ((OwnedRect){terminals->rects[i], i < terminals->first_poly ? DIFFUSION : POLY, i}));
    for (int32_t i = 0; i < LENGTH(metal); i++)
        arrput(extraction->rects, ((OwnedRect){metal[i], METAL, LENGTH(terminals->rects) + i}));
    add_upper_metal(extraction, terminals, upper, &nets);
    foreach (owned, extraction->rects)
        owned->owner = set_of(nets, owned->owner);
    arrfree(metal);
    arrfree(contacts);
    arrfree(upper);
    return nets;
}

double *pin_capacitances(const Rules *rules, const Cell *cell) {
    Extraction extraction = {rules};
    Terminals terminals = terminals_of(rules, cell);
    int32_t *nets = trace(&extraction, cell, &terminals);
    extraction.totals = NEW(double, arrlenu(nets));
    extract(&extraction);
    double *capacitances = NULL;
    for (int32_t i = 0; i < LENGTH(cell->labels); i++)
        arrput(capacitances, extraction.totals[set_of(nets, terminals.first_label + i)]);
    free(extraction.totals);
    arrfree(extraction.rects);
    arrfree(extraction.tiles);
    arrfree(nets);
    terminals_free(&terminals);
    return capacitances;
}
