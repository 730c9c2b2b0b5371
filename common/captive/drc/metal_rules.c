#include "captive/drc/metal_rules.h"

#include "base/array.h"
#include "captive/library/library.h"
#include "geom/cover.h"

static void look_at(MetalChecker *checker, const Rect *metal, Rect window) {
    CLEAR(checker->near);
    foreach (rect, metal)
        if (rects_touch(*rect, window))
            arrput(checker->near, *rect);
    boundary_find(&checker->boundary, checker->near, window);
}

static void mark_gaps(MetalChecker *checker, ViolationKind rule, Rect within) {
    foreach (gap, checker->gaps)
        if (rects_touch(*gap, within))
            arrput(checker->markers, ((Marker){rule, *gap}));
    CLEAR(checker->gaps);
}

static void mark_width_and_space(MetalChecker *checker, const Rules *rules) {
    boundary_gaps(&checker->boundary, rules->metal_space, &checker->gaps);
    mark_gaps(checker, VIOLATION_METAL_SPACE, EVERYWHERE);
    boundary_necks(&checker->boundary, rules->metal_width, &checker->gaps);
    mark_gaps(checker, VIOLATION_METAL_WIDTH, EVERYWHERE);
}

// Metal that reaches a side of the cell, as a rail does, goes on in the next cell.
static Rect continued(Rect metal, Rect outline, int32_t length) {
    if (rect_area(outline) == 0)
        return metal;
    return (Rect){metal.x0 - (metal.x0 <= outline.x0 ? length : 0), metal.y0,
                  metal.x1 + (metal.x1 >= outline.x1 ? length : 0), metal.y1};
}

// Gathers the metal that overlaps the window, with the rails drawn out by `length`.
static void gather_continued(MetalChecker *checker, const Rect *metal, Rect window,
                             int32_t length) {
    CLEAR(checker->near);
    foreach (own, metal) {
        Rect rect = continued(*own, checker->outline, length);
        if (rects_overlap(rect, window))
            arrput(checker->near, rect);
    }
}

// A new array: the parts of the metal within the window that the rule calls wide.
static Rect *wide_parts(MetalChecker *checker, WideRule rule, const Rect *metal, Rect window) {
    gather_continued(checker, metal, window, rule.length);
    return cover_opened(checker->near, rule.width, window);
}

// The next cell may have a wide edge of its own as near to the outline as the margin lets it.
static void find_edges_near_outline(MetalChecker *checker, const Rules *rules, WideRule rule) {
    Rect *inner = NULL;
    int32_t clearance = MAX(rule.space - rules->metal_margin, (rule.space + 1) / 2);
    arrput(inner, rect_grown(checker->outline, -clearance));
    bool has_room = inner->x0 < inner->x1 && inner->y0 < inner->y1;
    for (Side side = 0; side < SIDES; side++)
        foreach (edge, checker->boundary.facing[side])
            cover_subtract(edge_band(*edge, side, 1, 0), has_room ? inner : NULL, &checker->gaps);
    arrfree(inner);
}

// The checker's boundary is that of the wide metal at first, and that of all near metal afterwards.
static void find_gaps_to_any(MetalChecker *checker, WideRule rule, Rect window) {
    Boundary wide = checker->boundary;
    checker->boundary = (Boundary){0};
    boundary_find(&checker->boundary, checker->near, window);
    boundary_keep_long(&checker->boundary, rule.length);
    for (Side side = 0; side < SIDES; side++) {
        Boundary facing = {0};
        facing.facing[side] = wide.facing[side];
        facing.facing[side ^ 1] = checker->boundary.facing[side ^ 1];
        boundary_gaps(&facing, rule.space, &checker->gaps);
    }
    boundary_free(&wide);
}

static void mark_wide_space(MetalChecker *checker, const Rules *rules, WideRule rule,
                            const Rect *metal, Rect within) {
    Rect window = rect_grown(within, rule.length + rule.space);
    Rect *wide = wide_parts(checker, rule, metal, rect_grown(window, rule.width));
    boundary_find(&checker->boundary, wide, window);
    boundary_keep_long(&checker->boundary, rule.length);
    boundary_gaps(&checker->boundary, rule.space, &checker->gaps);
    if (rule.from_any)
        find_gaps_to_any(checker, rule, window);
    mark_gaps(checker, VIOLATION_WIDE_SPACE, within);
    if (rect_area(checker->outline) > 0)
        find_edges_near_outline(checker, rules, rule);
    mark_gaps(checker, VIOLATION_WIDE_MARGIN, within);
    arrfree(wide);
}

void metal_rules_check(MetalChecker *checker, const Rules *rules, const Rect *metal) {
    look_at(checker, metal, rect_grown(EVERYWHERE, 1));
    mark_width_and_space(checker, rules);
    foreach (rule, rules->wide)
        mark_wide_space(checker, rules, *rule, metal, EVERYWHERE);
}

static bool widens(MetalChecker *checker, WideRule rule, const Rect *metal, Rect added) {
    Rect *wide = wide_parts(checker, rule, metal, rect_grown(added, rule.width - 1));
    bool any = LENGTH(wide) > 0;
    arrfree(wide);
    return any;
}

// Whether a side of `added` is part of an edge as long as the rule's.
static bool lengthens(MetalChecker *checker, WideRule rule, const Rect *metal, Rect added) {
    const Rect windows[] = {rect_stretched(added, rule.length + 1, 1),
                            rect_stretched(added, 1, rule.length + 1)};
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        gather_continued(checker, metal, rect_grown(windows[i], 1), rule.length);
        boundary_find(&checker->boundary, checker->near, windows[i]);
        boundary_keep_long(&checker->boundary, rule.length);
        for (Side side = 0; side < SIDES; side++)
            foreach (edge, checker->boundary.facing[side])
                if (rects_touch(edge_band(*edge, side, 0, 0), added))
                    return true;
    }
    return false;
}

// It stops at the first rule that has a new marker, as the later rules cost more.
Marker metal_rules_check_near(MetalChecker *checker, const Rules *rules, const Rect *metal,
                              Rect added, const Marker *known) {
    CLEAR(checker->markers);
    look_at(checker, metal, rect_grown(added, MAX(rules->metal_space, rules->metal_width) + 2));
    mark_width_and_space(checker, rules);
    Marker fault = first_new_marker(checker->markers, known);
    bool is_wide = true;
    foreach (rule, rules->wide) {
        is_wide = is_wide && !fault.rule && widens(checker, *rule, metal, added);
        if (fault.rule || !(is_wide || (rule->from_any && lengthens(checker, *rule, metal, added))))
            continue;
        // An edge that has just become long enough may face another with its far end.
        mark_wide_space(checker, rules, *rule, metal,
                        rect_grown(added, rule->width + rule->length));
        fault = first_new_marker(checker->markers, known);
    }
    return fault;
}

static bool is_part_of(Marker marker, Marker known) {
    Rect a = marker.place, b = known.place;
    return marker.rule == known.rule && rect_holds(b, a) &&
           ((a.x0 == b.x0 && a.x1 == b.x1) || (a.y0 == b.y0 && a.y1 == b.y1));
}

Marker first_new_marker(const Marker *found, const Marker *known) {
    foreach (marker, found) {
        bool is_known = false;
        foreach (old, known)
            is_known |= is_part_of(*marker, *old);
        if (!is_known)
            return *marker;
    }
    return (Marker){0};
}

void metal_checker_free(MetalChecker *checker) {
    arrfree(checker->markers);
    arrfree(checker->near);
    arrfree(checker->gaps);
    boundary_free(&checker->boundary);
}
