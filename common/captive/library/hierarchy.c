#include "captive/library/hierarchy.h"

#include "captive/library/import.h"
#include "eda/gds/gds_flatten.h"
#include "geom/cover.h"
#include "geom/polygon.h"
#include "geom/rect_index.h"

enum { MOST_COMPARISONS = 1 << 26 }; // for a whole file; past that, any wire counts
static const char WIRED_OVER[] = "a structure that places it runs metal over it";

static Cell *cell_named(Library *library, const char *name) {
    return &library->cells[library_find_cell(library, name) - library->cells];
}

typedef struct {
    const MaskLayer *layer;
    Rect *rects; // in database units
} Metal;

static void find_metal(const GdsElement *leaf, const Point *points, int32_t count, void *context) {
    Metal *metal = context;
    if (leaf->kind != GDS_TEXT && leaf->layer == metal->layer->number &&
        leaf->datatype == metal->layer->datatype)
        polygon_to_rects(points, count, 1, &metal->rects);
}

// A new array of the indexed rectangles that touch the window.
static Rect *rects_near(const RectIndex *index, Rect window) {
    IndexedRect *found = NULL;
    Rect *near = NULL;
    rect_index_find(index, window, &found);
    foreach (item, found)
        arrput(near, item->rect);
    arrfree(found);
    return near;
}

typedef struct {
    const MaskLayer *layer;
    RectIndex index;
    int64_t comparisons;
} Wiring;

static bool adds_metal(Wiring *wiring, const RectIndex *placed, Rect wire) {
    if (!rects_overlap(wire, placed->extent))
        return false;
    Rect *under = rects_near(placed, wire);
    wiring->comparisons += placed->count + (int64_t)LENGTH(under) * LENGTH(under);
    bool adds = wiring->comparisons > MOST_COMPARISONS ||
                !cover_holds(under, rect_within(wire, placed->extent));
    arrfree(under);
    return adds;
}

// Metal that adds nothing within the placed cell, such as a rail that goes on from its own, is no
// wire over it.
static bool is_wired_over(const Gds *gds, const GdsElement *reference, Wiring *wiring) {
    Metal metal = {wiring->layer};
    gds_flatten(gds, reference, find_metal, &metal);
    RectIndex placed = rect_index_of(metal.rects);
    Rect *near = rects_near(&wiring->index, placed.extent);
    bool over = false;
    foreach (wire, near)
        over = over || adds_metal(wiring, &placed, *wire);
    arrfree(near);
    rect_index_free(&placed);
    arrfree(metal.rects);
    return over;
}

static void freeze(Library *library, const Gds *gds, int32_t index, bool *frozen) {
    if (index == GDS_UNDEFINED || frozen[index])
        return;
    frozen[index] = true;
    Cell *cell = cell_named(library, gds->structures[index].name);
    cell->frozen = *cell->frozen ? cell->frozen : WIRED_OVER;
    foreach (element, gds->structures[index].elements)
        freeze(library, gds, element->structure, frozen);
}

// A structure that is neither a gate nor editable, such as a via, counts as its parent's wiring.
static bool is_wiring(Library *library, const Gds *gds, const GdsElement *element) {
    if (element->structure == GDS_UNDEFINED)
        return true;
    const Cell *cell = cell_named(library, gds->structures[element->structure].name);
    return !*cell->class_name && *cell->frozen;
}

void freeze_wired_over(Library *library, const Gds *gds) {
    if (library->rules.layer_of[ROLE_METAL] == NO_LAYER)
        return;
    bool *frozen = NEW(bool, arrlenu(gds->structures));
    Wiring wiring = {&library->layers[library->rules.layer_of[ROLE_METAL]]};
    foreach (parent, gds->structures) {
        Metal wires = {wiring.layer};
        foreach (element, parent->elements)
            if (is_flattened(parent) && is_wiring(library, gds, element))
                gds_flatten(gds, element, find_metal, &wires);
        wiring.index = rect_index_of(wires.rects);
        foreach (element, parent->elements)
            if (element->structure != GDS_UNDEFINED && !frozen[element->structure] &&
                (!is_flattened(parent) || is_wired_over(gds, element, &wiring)))
                freeze(library, gds, element->structure, frozen);
        rect_index_free(&wiring.index);
        arrfree(wires.rects);
    }
    free(frozen);
}

static bool places_a_gate(const Library *library, const Gds *gds, const GdsStructure *structure) {
    foreach (element, structure->elements)
        if (element->structure != GDS_UNDEFINED) {
            const Cell *placed =
                library_find_cell(library, gds->structures[element->structure].name);
            if (*placed->class_name || placed->block)
                return true;
        }
    return false;
}

void mark_blocks(Library *library, const Gds *gds) {
    for (bool changed = true; changed;) {
        changed = false;
        foreach (structure, gds->structures) {
            Cell *cell = cell_named(library, structure->name);
            if (!cell->block && !*cell->class_name && places_a_gate(library, gds, structure))
                changed = cell->block = true;
        }
    }
}
