#include "captive/import.h"

#include <math.h>

#include "eda/gds_flatten.h"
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
        arrput(library->layers, ((Layer){name, element->layer, element->datatype}));
    }
    return hmget(importer->layer_index, key);
}

static bool is_checked(const Rules *rules, int32_t layer) {
    for (Role role = 0; role < ROLE_LABEL; role++)
        if (rules->layer_of[role] == layer)
            return true;
    return false;
}

static bool is_slanted(const Point *corners, int32_t count) {
    for (int32_t i = 0, last = count - 1; i < count; last = i++)
        if (corners[i].x != corners[last].x && corners[i].y != corners[last].y)
            return true;
    return false;
}

static void add_polygon(Importer *importer, int32_t layer, const Point *corners, int32_t count) {
    const Rules *rules = &importer->library->rules;
    int32_t unit = importer->unit;
    // Stairs only approach a slanted edge, so no rule can be checked against them.
    if (is_checked(rules, layer) && is_slanted(corners, count) &&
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
               ((PinLabel){arena_format(&importer->library->arena, "%s", leaf->text),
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
        count += is_checked(rules, shape->layer);
    if (count > EDITED_RECT_LIMIT)
        cell->frozen = "it has too many shapes";
}

static bool is_in_reach(Rect lef_rect) {
    return rect_holds(rect_grown((Rect){0}, CELL_REACH / PM_PER_UM * LEF_UNITS), lef_rect);
}

// In the coordinates of the macro's shapes, which are those of its GDSII structure.
static Rect macro_outline(const LefMacro *macro) {
    return rect_moved((Rect){0, 0, macro->size.x, macro->size.y},
                      (Point){-macro->origin.x, -macro->origin.y});
}

static void add_pin_labels(Library *library, Cell *cell, const Lef *lef, const LefMacro *macro) {
    int32_t layer = library->rules.layer_of[ROLE_METAL];
    if (layer == NO_LAYER)
        return;
    Rect *metal = cell_rects(cell, layer);
    foreach (pin, macro->pins)
        foreach (shape, pin->shapes) {
            if (strcmp(lef->layers[shape->layer].name, library->layers[layer].name) != 0 ||
                !is_in_reach(shape->rect))
                continue;
            Point at = rect_centre(lef_rect_in(shape->rect, PM_PER_UM));
            arrput(cell->labels, ((PinLabel){arena_format(&library->arena, "%s", pin->name), at}));
            if (!cover_touches(metal, rect_between(at, at)))
                cell->frozen = "a pin of its LEF macro lies off its metal";
        }
    arrfree(metal);
}

static void find_outline(const Rules *rules, Cell *cell, const LefMacro *macro) {
    if (rules->layer_of[ROLE_OUTLINE] != NO_LAYER)
        cell->outline = extent_of(cell, rules->layer_of[ROLE_OUTLINE]);
    if (rect_area(cell->outline) == 0 && macro && is_in_reach(macro_outline(macro)))
        cell->outline = lef_rect_in(macro_outline(macro), PM_PER_UM);
    if (rect_area(cell->outline) == 0) {
        cell->outline = extent_of(cell, NO_LAYER);
        cell->frozen = "it has no outline; give lib2cell its LEF";
    }
}

static void finish_cell(Library *library, Cell cell, bool too_large, const Lef *lef) {
    const LefMacro *macro = lef_macro(lef, cell.name);
    if (too_large) {
        arrfree(cell.shapes);
        arrfree(cell.labels);
        cell.frozen = CELL_TOO_LARGE;
    } else {
        find_outline(&library->rules, &cell, macro);
        freeze_if_crowded(&library->rules, &cell);
        if (macro && !*cell.frozen)
            add_pin_labels(library, &cell, lef, macro);
    }
    arrput(library->cells, cell);
}

static Cell new_cell(Library *library, const char *name) {
    return (Cell){arena_format(&library->arena, "%s", name), "", ""};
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
    for (int32_t i = 0; i < LENGTH(structure->elements) && !importer->too_large; i++) {
        const GdsElement *element = &structure->elements[i];
        if (gds_is_reference(element) && element->structure == GDS_UNDEFINED)
            importer->cell.frozen = "it places a structure that the file lacks";
        gds_flatten(gds, element, add_leaf, importer);
    }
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
        finish_cell(library, importer.cell, importer.too_large, lef);
    }
    hmfree(importer.layer_index);
    library_sort(library);
}

// Returns whether all were within reach.
static bool add_lef_shapes(Library *library, Cell *cell, const Lef *lef, const LefShape *shapes) {
    foreach (shape, shapes) {
        const char *name = lef->layers[shape->layer].name;
        if (layers_find(library->layers, name) == NO_LAYER)
            arrput(library->layers,
                   ((Layer){arena_format(&library->arena, "%s", name), NO_LAYER, NO_LAYER}));
        if (!is_in_reach(shape->rect))
            return false;
        Rect rect = lef_rect_in(shape->rect, PM_PER_UM);
        if (rect_area(rect) > 0)
            arrput(cell->shapes, ((Shape){layers_find(library->layers, name), rect}));
    }
    return true;
}

void import_lef(Library *library, const Lef *lef) {
    foreach (macro, lef->macros) {
        Cell cell = new_cell(library, macro->name);
        bool fits = is_in_reach(macro_outline(macro)) &&
                    add_lef_shapes(library, &cell, lef, macro->obstructions);
        foreach (pin, macro->pins)
            fits = fits && add_lef_shapes(library, &cell, lef, pin->shapes);
        finish_cell(library, cell, !fits, lef);
    }
    library_sort(library);
}
