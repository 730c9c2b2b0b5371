#include "captive/hierarchy.h"

#include "captive/import.h"
#include "eda/gds_flatten.h"
#include "geom/cover.h"
#include "geom/polygon.h"

static const char WIRED_OVER[] = "a structure that places it runs metal over it";

static Cell *cell_named(Library *library, const char *name) {
    return &library->cells[library_find_cell(library, name) - library->cells];
}

typedef struct {
    const Layer *layer;
    Rect *rects; // in database units
} Metal;

static void find_metal(const GdsElement *leaf, const Point *points, int32_t count, void *context) {
    Metal *metal = context;
    if (leaf->kind != GDS_TEXT && leaf->layer == metal->layer->number &&
        leaf->datatype == metal->layer->datatype)
        polygon_to_rects(points, count, 1, &metal->rects);
}

// Metal that adds nothing within the placed cell, such as a rail that goes on from its own, is no
// wire over it.
static bool is_wired_over(const Gds *gds, const GdsElement *reference, const Metal *wires) {
    Metal placed = {wires->layer};
    gds_flatten(gds, reference, find_metal, &placed);
    Rect extent = placed.rects ? *placed.rects : (Rect){0};
    foreach (rect, placed.rects)
        extent = rect_hull(extent, *rect);
    bool over = false;
    foreach (wire, wires->rects)
        over = over || (rects_overlap(*wire, extent) &&
                        !cover_holds(placed.rects, rect_within(*wire, extent)));
    arrfree(placed.rects);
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
    foreach (parent, gds->structures) {
        Metal wires = {&library->layers[library->rules.layer_of[ROLE_METAL]]};
        foreach (element, parent->elements)
            if (is_flattened(parent) && is_wiring(library, gds, element))
                gds_flatten(gds, element, find_metal, &wires);
        foreach (element, parent->elements)
            if (element->structure != GDS_UNDEFINED && !frozen[element->structure] &&
                (!is_flattened(parent) || is_wired_over(gds, element, &wires)))
                freeze(library, gds, element->structure, frozen);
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
