#include "layout/change.h"

#include "geom/cover.h"
#include "layout/wiring.h"

static int compare_shapes(const void *first, const void *second) {
    const LayoutShape *a = first, *b = second;
    return a->layer != b->layer ? COMPARE(a->layer, b->layer)
                                : memcmp(&a->rect, &b->rect, sizeof a->rect);
}

static LayoutShape *sorted_shapes(const LayoutDb *db, const DefWiring *wiring) {
    LayoutShape *shapes = NULL;
    wiring_add_shapes(db->def, db->lef, wiring, &shapes);
    SORT(shapes, compare_shapes);
    return shapes;
}

static LayoutShape *shapes_not_in(const LayoutShape *shapes, const LayoutShape *sorted) {
    LayoutShape *rest = NULL;
    foreach (shape, shapes)
        if (!sorted || !bsearch(shape, sorted, arrlenu(sorted), sizeof *shape, compare_shapes))
            arrput(rest, *shape);
    return rest;
}

// Each window costs a look round it, so near ones are checked as one.
static void add_window(WiringChange *change, LefShape window, int32_t near) {
    foreach (other, change->windows) {
        Rect hull = rect_hull(other->rect, window.rect);
        if (other->layer == window.layer &&
            rect_area(rect_grown(hull, near)) <= rect_area(rect_grown(other->rect, near)) +
                                                     rect_area(rect_grown(window.rect, near))) {
            other->rect = hull;
            return;
        }
    }
    arrput(change->windows, window);
}

static void add_uncovered(WiringChange *change, const LayoutDb *db, const LayoutShape *shapes,
                          const LayoutShape *others) {
    Rect *cover = NULL, *parts = NULL;
    foreach (shape, shapes) {
        CLEAR(cover);
        CLEAR(parts);
        foreach (other, others)
            if (other->layer == shape->layer && rects_overlap(other->rect, shape->rect))
                arrput(cover, other->rect);
        cover_subtract(shape->rect, cover, &parts);
        int32_t spacing = lef_length_in(db->lef->layers[shape->layer].spacing, db->def->units);
        foreach (part, parts)
            add_window(change, (LefShape){*part, shape->layer}, 8 * spacing);
    }
    arrfree(parts);
    arrfree(cover);
}

WiringChange change_between(const LayoutDb *old_db, const DefWiring *older, const LayoutDb *new_db,
                            const DefWiring *newer) {
    LayoutShape *before = sorted_shapes(old_db, older), *after = sorted_shapes(new_db, newer);
    LayoutShape *removed = shapes_not_in(before, after);
    WiringChange change = {.added = shapes_not_in(after, before)};
    add_uncovered(&change, new_db, change.added, removed);
    add_uncovered(&change, new_db, removed, change.added);
    arrfree(removed);
    arrfree(after);
    arrfree(before);
    return change;
}

void change_free(WiringChange *change) {
    arrfree(change->added);
    arrfree(change->windows);
}

// New metal can make a fault that does not touch it: beside an end of line, or by widening a wire.
static int32_t influence_on(const DrcLayer *layer) {
    int32_t influence = layer->spacing + layer->width;
    foreach (rule, layer->line_ends)
        influence = MAX(influence, rule->parallel_space + rule->parallel_within + rule->width);
    return influence;
}

Violation *change_violations(Drc *drc, const WiringChange *change) {
    Violation *violations = NULL;
    foreach (window, change->windows)
        drc_check_window(drc, window->layer,
                         rect_grown(window->rect, influence_on(&drc->layers[window->layer])),
                         &violations);
    return violations;
}

static bool is_among(const Violation *violation, const Violation *known) {
    foreach (other, known)
        if (other->rule == violation->rule && other->layer == violation->layer &&
            rect_holds(other->place, violation->place))
            return true;
    return false;
}

void violations_forgive(Violation *violations, const Violation *known) {
    for (int32_t i = LENGTH(violations) - 1; i >= 0; i--)
        if (is_among(&violations[i], known))
            arrdelswap(violations, i);
}
