#include "captive/library/abstract.h"

#include "eda/lef/lef_foreign.h"
#include "geom/cover.h"

const Cell *structure_of(const Library *library, const Lef *lef, const LefMacro *macro) {
    Arena arena = {0};
    LefForeign *foreigns = lef_foreigns(lef, macro, &arena);
    const Cell *cell = foreigns ? library_find_cell(library, foreigns->name) : NULL;
    arrfree(foreigns);
    arena_free(&arena);
    return cell ? cell : library_find_cell(library, macro->name);
}

static bool is_in_reach(const LefMacro *macro, Rect rect) {
    return rect_holds(rect_grown((Rect){0}, CELL_REACH / PM_PER_UM * macro->units), rect);
}

static bool are_in_reach(const LefMacro *macro, const LefShape *shapes) {
    foreach (shape, shapes)
        if (!is_in_reach(macro, shape->rect))
            return false;
    return true;
}

static Rect own_outline(const LefMacro *macro) {
    return rect_moved((Rect){0, 0, macro->size.x, macro->size.y},
                      (Point){-macro->origin.x, -macro->origin.y});
}

bool macro_is_in_reach(const LefMacro *macro) {
    bool is_near =
        is_in_reach(macro, own_outline(macro)) && are_in_reach(macro, macro->obstructions);
    foreach (pin, macro->pins)
        is_near = is_near && are_in_reach(macro, pin->shapes);
    return is_near;
}

static int32_t clamped(int64_t coordinate) {
    return (int32_t)MAX(-CELL_REACH, MIN(CELL_REACH, coordinate));
}

static Point difference(Point a, Point b) {
    return (Point){clamped((int64_t)a.x - b.x), clamped((int64_t)a.y - b.y)};
}

static Rect in_cell(const Abstract *abstract, Rect shape) {
    Rect rect = lef_macro_rect_in(abstract->macro, shape, PM_PER_UM);
    Orientation turn = abstract->placement.orientation;
    Orientation back = turn == ORIENT_W || turn == ORIENT_E ? turn ^ ORIENT_S : turn;
    Point offset = abstract->placement.offset;
    return rect_oriented(rect_between(difference((Point){rect.x0, rect.y0}, offset),
                                      difference((Point){rect.x1, rect.y1}, offset)),
                         back);
}

Rect abstract_outline(const Abstract *abstract) {
    return in_cell(abstract, own_outline(abstract->macro));
}

static void add_metal(const Abstract *abstract, const LefShape *shapes, Rect **rects) {
    foreach (shape, shapes)
        if (shape->layer == abstract->layer)
            arrput(*rects, in_cell(abstract, shape->rect));
}

Rect *abstract_metal(const Abstract *abstract, const LefShape *shapes) {
    Rect *rects = NULL;
    add_metal(abstract, shapes, &rects);
    return rects;
}

static Rect *all_metal(const Abstract *abstract) {
    Rect *rects = abstract_metal(abstract, abstract->macro->obstructions);
    foreach (pin, abstract->macro->pins)
        add_metal(abstract, pin->shapes, &rects);
    return rects;
}

// The area of the macro's metal that lies on the cell's.
static double agreement(const Abstract *abstract, const Rect *metal) {
    Rect *rects = all_metal(abstract), *astray = NULL;
    double area = 0;
    foreach (rect, rects) {
        area += rect_area(*rect);
        cover_subtract(*rect, metal, &astray);
    }
    foreach (rect, astray)
        area -= rect_area(*rect);
    arrfree(astray);
    arrfree(rects);
    return area;
}

static Point point_in_pm(const LefMacro *macro, Point point) {
    Rect rect = lef_macro_rect_in(macro, rect_between(point, point), PM_PER_UM);
    return (Point){clamped(rect.x0), clamped(rect.y0)};
}

// Of readings that agree equally with the metal, the first wins.
static Placement best_placement(Abstract abstract, LefForeign foreign, const Rect *metal) {
    const LefMacro *macro = abstract.macro;
    Placement readings[FOREIGN_READINGS];
    foreign.offset = point_in_pm(macro, foreign.offset);
    lef_foreign_readings(foreign, point_in_pm(macro, macro->origin), readings);
    Placement best = {0};
    double most = -1;
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        abstract.placement = readings[i];
        double area = agreement(&abstract, metal);
        if (area > most) {
            most = area;
            best = abstract.placement;
        }
    }
    return best;
}

Abstract abstract_of(const Rules *rules, const Lef *lef, const LefMacro *macro,
                     const Cell *structure) {
    int32_t layer = rules->layer_of[ROLE_METAL];
    Abstract abstract = {macro, NOT_FOUND};
    if (layer != NO_LAYER)
        abstract.layer = names_find(&lef->layer_names, word_of(rules->layers[layer].name));
    if (structure && macro_is_in_reach(macro)) {
        Rect *metal = cell_rects(structure, layer);
        Arena arena = {0};
        LefForeign *foreigns = lef_foreigns(lef, macro, &arena);
        abstract.placement =
            best_placement(abstract, foreigns ? *foreigns : (LefForeign){0}, metal);
        arrfree(foreigns);
        arena_free(&arena);
        arrfree(metal);
    }
    return abstract;
}

static bool is_on(const LefShape *shapes, int32_t layer) {
    foreach (shape, shapes)
        if (shape->layer == layer)
            return true;
    return false;
}

static bool has_metal(const Abstract *abstract) {
    bool found = is_on(abstract->macro->obstructions, abstract->layer);
    foreach (pin, abstract->macro->pins)
        found = found || is_on(pin->shapes, abstract->layer);
    return found;
}

static bool is_blank(const LefMacro *macro) {
    return !macro->pins && !macro->obstructions;
}

bool lef_lacks_metal(const Rules *rules, const Lef *lef) {
    bool has_shapes = false;
    foreach (macro, lef->macros) {
        Abstract abstract = abstract_of(rules, lef, macro, NULL);
        if (has_metal(&abstract))
            return false;
        has_shapes |= !is_blank(macro);
    }
    return has_shapes && rules->layer_of[ROLE_METAL] != NO_LAYER;
}

const char *abstract_misfit(const Abstract *abstract, const Rect *metal) {
    const LefMacro *macro = abstract->macro;
    if (!macro_is_in_reach(macro))
        return "its LEF macro reaches beyond 1 mm";
    if (!is_blank(macro) && !has_metal(abstract))
        return "its LEF macro has no shape on the rules' metal";
    Rect *rects = NULL;
    const char *misfit = NULL;
    foreach (pin, macro->pins)
        add_metal(abstract, pin->shapes, &rects);
    foreach (rect, rects)
        if (!cover_touches(metal, rect_between(rect_centre(*rect), rect_centre(*rect))))
            misfit = "a pin of its LEF macro lies off its metal";
    arrfree(rects);
    return misfit;
}
