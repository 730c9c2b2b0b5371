#include "captive/library/import.h"

#include <math.h>

#include "captive/library/abstract.h"
#include "eda/gds/gds_flatten.h"
#include "eda/lef/lef_foreign.h"
#include "geom/cover.h"
#include "geom/polygon.h"

// The rule checks compare rectangles in pairs, which suits cells and nothing much larger.
enum { EDITED_RECT_LIMIT = 5000, LIBRARY_SHAPE_LIMIT = 30000000, CELL_SHAPE_LIMIT = 2000000 };

typedef struct {
    Library *library;
    int32_t unit; // pm
    struct {
        uint64_t key;
        int32_t value;
    } * layer_index;
    Cell cell;
    bool too_large;
    int64_t rects; // in all cells so far
} Importer;

int32_t gds_unit_in_pm(const Gds *gds) {
    double unit = gds->metres_per_unit * 1e12;
    if (unit < 0.999 || unit > 1.001 * PM_PER_UM || fabs(unit / round(unit) - 1) > 1e-6)
        fail("%s: the database unit is %g m; only whole picometres up to 1 µm are read", gds->name,
             gds->metres_per_unit);
    return (int32_t)lround(unit);
}

static uint64_t layer_key(int32_t number, int32_t datatype) {
    return (uint64_t)number << 32 | (uint32_t)datatype;
}

static int32_t layer_of(Importer *importer, const GdsElement *element) {
    uint64_t key = layer_key(element->layer, element->datatype);
    Library *library = importer->library;
    if (hmgeti(importer->layer_index, key) < 0) {
        const char *name =
            arena_format(&library->arena, "%d/%d", element->layer, element->datatype);
        hmput(importer->layer_index, key, LENGTH(library->layers));
        arrput(library->layers, ((MaskLayer){name, element->layer, element->datatype}));
    }
    return hmget(importer->layer_index, key);
}

static void add_polygon(Importer *importer, int32_t layer, const Point *corners, int32_t count) {
    const Rules *rules = &importer->library->rules;
    int32_t unit = importer->unit;
    // Stairs only approach a slanted edge, so no rule can be checked against them.
    if (rules_judge_by(rules, layer) && polygon_is_slanted(corners, count) &&
        (layer == rules->layer_of[ROLE_METAL] || !rules_lack(rules, ROLE_CONTACT)))
        importer->cell.frozen = "it has slanted edges";
    Rect *rects = NULL;
    polygon_to_rects(corners, count, MAX(1, rules->pixel / 2 / unit), &rects);
    foreach (rect, rects) {
        Rect scaled = {rect->x0 * unit, rect->y0 * unit, rect->x1 * unit, rect->y1 * unit};
        arrput(importer->cell.shapes, ((Shape){layer, scaled}));
    }
    arrfree(rects);
}

static void add_leaf(const GdsElement *leaf, const Point *points, int32_t count, void *context) {
    Importer *importer = context;
    int32_t reach = CELL_REACH / importer->unit, layer = layer_of(importer, leaf);
    importer->too_large |= LENGTH(importer->cell.shapes) > CELL_SHAPE_LIMIT;
    for (int32_t i = 0; i < count; i++)
        importer->too_large |= abs(points[i].x) > reach || abs(points[i].y) > reach;
    if (importer->too_large)
        return;
    if (leaf->kind != GDS_TEXT)
        add_polygon(importer, layer, points, count);
    else if (layer == importer->library->rules.layer_of[ROLE_LABEL])
        arrput(importer->cell.labels,
               ((PinLabel){arena_copy(&importer->library->arena, leaf->text),
                           {points->x * importer->unit, points->y * importer->unit}}));
}

// Of the shapes on one layer, or on all for NO_LAYER; all 0 if there are none.
static Rect extent_of(const Cell *cell, int32_t layer) {
    Rect extent = {0};
    foreach (shape, cell->shapes)
        if (layer == NO_LAYER || shape->layer == layer)
            extent = extent.x0 < extent.x1 ? rect_hull(extent, shape->rect) : shape->rect;
    return extent;
}

static void freeze_if_crowded(const Rules *rules, Cell *cell) {
    int32_t count = LENGTH(cell->labels);
    foreach (shape, cell->shapes)
        count += rules_judge_by(rules, shape->layer);
    if (count > EDITED_RECT_LIMIT)
        cell->frozen = "it has too many shapes";
}

static void add_cell(Library *library, Cell cell, bool too_large) {
    const Rules *rules = &library->rules;
    if (too_large) {
        arrfree(cell.shapes);
        arrfree(cell.labels);
        cell.frozen = CELL_TOO_LARGE;
    }
    if (rules->layer_of[ROLE_OUTLINE] != NO_LAYER)
        cell.outline = extent_of(&cell, rules->layer_of[ROLE_OUTLINE]);
    freeze_if_crowded(rules, &cell);
    arrput(library->cells, cell);
}

static bool is_too_large(const Cell *cell) {
    return strcmp(cell->frozen, CELL_TOO_LARGE) == 0;
}

static void add_pin_labels(Library *library, Cell *cell, const Abstract *abstract) {
    foreach (pin, abstract->macro->pins) {
        Rect *rects = abstract_metal(abstract, pin->shapes);
        foreach (rect, rects)
            arrput(cell->labels,
                   ((PinLabel){arena_copy(&library->arena, pin->name), rect_centre(*rect)}));
        arrfree(rects);
    }
}

// Gives the cell the macro's pins, and its outline if it has none.
static void add_abstract(Library *library, Cell *cell, Abstract abstract) {
    if (rect_area(cell->outline) == 0 && macro_is_in_reach(abstract.macro))
        cell->outline = abstract_outline(&abstract);
    if (*cell->frozen || library->rules.layer_of[ROLE_METAL] == NO_LAYER)
        return;
    Rect *metal = cell_rects(cell, library->rules.layer_of[ROLE_METAL]);
    const char *misfit = abstract_misfit(&abstract, metal);
    if (misfit)
        cell->frozen = misfit;
    else
        add_pin_labels(library, cell, &abstract);
    arrfree(metal);
}

// An edit to one part of a macro could not be checked against the others.
static void freeze_parts(Library *library, const Lef *lef, const LefMacro *macro) {
    LefForeign *foreigns = lef_foreigns(lef, macro, &library->arena);
    foreach (foreign, foreigns) {
        const Cell *part = library_find_cell(library, foreign->name);
        if (LENGTH(foreigns) > 1 && part && !*part->frozen)
            library->cells[part - library->cells].frozen =
                "its LEF macro is made of several structures";
    }
    arrfree(foreigns);
}

static void add_abstracts(Library *library, const Lef *lef, bool has_structures) {
    foreach (macro, lef->macros) {
        const Cell *cell = has_structures ? structure_of(library, lef, macro)
                                          : library_find_cell(library, macro->name);
        if (cell && !is_too_large(cell))
            add_abstract(library, &library->cells[cell - library->cells],
                         abstract_of(&library->rules, lef, macro, has_structures ? cell : NULL));
        if (has_structures)
            freeze_parts(library, lef, macro);
    }
}

static void finish_library(Library *library, const Lef *lef, bool has_structures) {
    library_sort(library);
    add_abstracts(library, lef, has_structures);
    foreach (cell, library->cells)
        if (rect_area(cell->outline) == 0 && !is_too_large(cell)) {
            cell->outline = extent_of(cell, NO_LAYER);
            cell->frozen =
                *cell->frozen ? cell->frozen : "it has no outline; give lib2cell its LEF";
        }
}

static Cell new_cell(Library *library, const char *name) {
    return (Cell){.name = arena_copy(&library->arena, name), .class_name = "", .frozen = ""};
}

static void check_size(const Gds *gds, double shapes) {
    if (shapes > LIBRARY_SHAPE_LIMIT)
        fail("%s: the structures flatten to more shapes than the limit of %d; give a library of "
             "standard cells",
             gds->name, LIBRARY_SHAPE_LIMIT);
}

static void import_structure(Importer *importer, const Gds *gds, const GdsStructure *structure) {
    importer->cell = new_cell(importer->library, structure->name);
    importer->too_large = !is_flattened(structure);
    for (int32_t i = 0; i < LENGTH(structure->elements) && !importer->too_large; i++)
        gds_flatten(gds, &structure->elements[i], add_leaf, importer);
    // That part would not turn with the cell, so an edit that suits one row could short in the
    // next.
    if (structure->has_absolute_angle)
        importer->cell.frozen = "it places a structure at an absolute angle";
    if (structure->has_missing_part)
        importer->cell.frozen = "it places a structure that the file lacks";
    importer->rects += LENGTH(importer->cell.shapes);
    check_size(gds, (double)importer->rects);
}

void import_gds(Library *library, const Gds *gds, const Lef *lef) {
    double size = 0;
    foreach (structure, gds->structures)
        size += is_flattened(structure) ? structure->own_size + structure->placed_size : 0;
    check_size(gds, size);
    Importer importer = {library, gds_unit_in_pm(gds)};
    library_set_unit(library, importer.unit);
    for (int32_t i = 0; i < LENGTH(library->layers); i++)
        hmput(importer.layer_index,
              layer_key(library->layers[i].number, library->layers[i].datatype), i);
    foreach (structure, gds->structures) {
        import_structure(&importer, gds, structure);
        add_cell(library, importer.cell, importer.too_large);
    }
    hmfree(importer.layer_index);
    finish_library(library, lef, true);
}

static void add_lef_shapes(Library *library, Cell *cell, const Lef *lef, const LefMacro *macro,
                           const LefShape *shapes) {
    foreach (shape, shapes) {
        const char *name = lef->layers[shape->layer].name;
        if (layers_find(library->layers, name) == NO_LAYER)
            arrput(library->layers,
                   ((MaskLayer){arena_copy(&library->arena, name), NO_LAYER, NO_LAYER}));
        Rect rect = lef_macro_rect_in(macro, shape->rect, PM_PER_UM);
        if (rect_area(rect) > 0)
            arrput(cell->shapes, ((Shape){layers_find(library->layers, name), rect}));
    }
}

void import_lef(Library *library, const Lef *lef) {
    foreach (macro, lef->macros) {
        Cell cell = new_cell(library, macro->name);
        bool fits = macro_is_in_reach(macro);
        if (fits) {
            add_lef_shapes(library, &cell, lef, macro, macro->obstructions);
            foreach (pin, macro->pins)
                add_lef_shapes(library, &cell, lef, macro, pin->shapes);
        }
        add_cell(library, cell, !fits);
    }
    finish_library(library, lef, false);
}
