#include "captive/markers.h"

#include "base/array.h"
#include "captive/library.h"
#include "geom/cover.h"

static void look_at(MarkerSearch *search, const Rect *metal, Rect window) {
    CLEAR(search->near);
    foreach (rect, metal)
        if (rects_touch(*rect, window))
            arrput(search->near, *rect);
    boundary_find(&search->boundary, search->near, window);
}

static void mark_gaps(MarkerSearch *search, Verdict rule, Rect within) {
    foreach (gap, search->gaps)
        if (rects_touch(*gap, within))
            arrput(search->markers, ((Marker){rule, *gap}));
    CLEAR(search->gaps);
}

static void mark_width_and_space(MarkerSearch *search, const Rules *rules) {
    boundary_gaps(&search->boundary, rules->metal_space, &search->gaps);
    mark_gaps(search, VERDICT_METAL_SPACE, EVERYWHERE);
    boundary_necks(&search->boundary, rules->metal_width, &search->gaps);
    mark_gaps(search, VERDICT_METAL_WIDTH, EVERYWHERE);
}

static void mark_wide_space(MarkerSearch *search, const Rules *rules, Rect within) {
    boundary_keep_wide(&search->boundary, rules->wide_width, rules->wide_length);
    boundary_gaps(&search->boundary, rules->wide_space, &search->gaps);
    mark_gaps(search, VERDICT_WIDE_SPACE, within);
}

void metal_markers(MarkerSearch *search, const Rules *rules, const Rect *metal) {
    look_at(search, metal, rect_grown(EVERYWHERE, 1));
    mark_width_and_space(search, rules);
    if (rules->wide_space != NO_RULE)
        mark_wide_space(search, rules, EVERYWHERE);
}

// Whether `added` helps to make any edge of the boundary a wide one.
static bool widens(Boundary *boundary, const Rules *rules, Rect added) {
    boundary_keep_wide(boundary, rules->wide_width, MIN(rules->wide_width, rules->wide_length));
    for (Side side = 0; side < SIDES; side++)
        foreach (edge, boundary->facing[side])
            if (rects_overlap(edge_band(*edge, side, rules->wide_width + 1, 0), added))
                return true;
    return false;
}

void metal_markers_near(MarkerSearch *search, const Rules *rules, const Rect *metal, Rect added) {
    int32_t reach = MAX(MAX(rules->metal_space, rules->metal_width), rules->wide_width) + 2;
    look_at(search, metal, rect_grown(added, reach));
    mark_width_and_space(search, rules);
    if (rules->wide_space == NO_RULE || !widens(&search->boundary, rules, added))
        return;
    // An edge that has just become long enough may face another with its far end.
    Rect affected =
        rect_grown(added, MAX(rules->wide_length, rules->wide_width) + rules->wide_space);
    look_at(search, metal, rect_grown(affected, rules->wide_length + rules->wide_space + reach));
    mark_wide_space(search, rules, affected);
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

void marker_search_free(MarkerSearch *search) {
    arrfree(search->markers);
    arrfree(search->near);
    arrfree(search->gaps);
    boundary_free(&search->boundary);
}
