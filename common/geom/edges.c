#include "geom/edges.h"

#include <math.h>

#include "base/array.h"
#include "geom/region.h"

static bool is_upright(Side side) {
    return side < SIDE_BOTTOM;
}

static bool faces_up_axis(Side side) {
    return side & 1;
}

// Swaps the axes for a bottom or top side, so that all sides can be treated as left or right.
static Rect upright(Rect rect, Side side) {
    return is_upright(side) ? rect : rect_transposed(rect);
}

// A region less itself, moved up or down by one, leaves strips along its bottom or top edges.
// These come whole, as pixman's tiles are as wide as they can be; so upright edges are laid flat.
static void find_flat_edges(Boundary *boundary, Side low_side, const Rect *rects, Rect window) {
    Region region = region_of(rects, window);
    Rect *strips = NULL;
    for (Side side = low_side; side <= low_side + 1; side++) {
        bool up = faces_up_axis(side);
        CLEAR(strips);
        CLEAR(boundary->facing[side]);
        region_to_tiles(region_without(&region, region_moved(&region, (Point){0, up ? -1 : 1})),
                        &strips);
        foreach (strip, strips) {
            Edge edge = {up ? strip->y1 : strip->y0, strip->x0, strip->x1};
            if (window.y0 < edge.at && edge.at < window.y1)
                arrput(boundary->facing[side], edge);
        }
    }
    arrfree(strips);
    pixman_region32_fini(&region);
}

void boundary_find(Boundary *boundary, const Rect *rects, Rect window) {
    Rect *flipped = NULL;
    foreach (rect, rects)
        arrput(flipped, rect_transposed(*rect));
    find_flat_edges(boundary, SIDE_LEFT, flipped, rect_transposed(window));
    find_flat_edges(boundary, SIDE_BOTTOM, rects, window);
    arrfree(flipped);
}

void boundary_free(Boundary *boundary) {
    for (Side side = 0; side < SIDES; side++)
        arrfree(boundary->facing[side]);
}

double cover_perimeter(const Rect *rects) {
    Boundary boundary = {0};
    boundary_find(&boundary, rects, WHOLE_PLANE);
    double length = 0;
    for (Side side = 0; side < SIDES; side++)
        foreach (edge, boundary.facing[side])
            length += edge->to - edge->from;
    boundary_free(&boundary);
    return length;
}

void boundary_keep_long(Boundary *boundary, int32_t length) {
    for (Edge **edges = boundary->facing; edges < boundary->facing + SIDES; edges++)
        for (int32_t i = LENGTH(*edges) - 1; i >= 0; i--)
            if ((*edges)[i].to - (*edges)[i].from < length)
                arrdelswap(*edges, i);
}

Rect edge_band(Edge edge, Side side, int32_t inward, int32_t outward) {
    bool up = faces_up_axis(side);
    return upright((Rect){edge.at - (up ? inward : outward), edge.from,
                          edge.at + (up ? outward : inward), edge.to},
                   side);
}

static void find_pairs(const Boundary *boundary, Side low_side, int32_t least, Rect **gaps) {
    const Edge *lows = boundary->facing[low_side], *highs = boundary->facing[low_side ^ 1];
    for (int32_t i = 0; i < LENGTH(lows); i++)
        for (int32_t k = 0; k < LENGTH(highs); k++) {
            Edge low = lows[i], high = highs[k];
            int64_t across = high.at - low.at;
            if (across < 0 || across >= least)
                continue;
            int32_t from = MAX(low.from, high.from), to = MIN(low.to, high.to);
            int64_t along = MAX(0, from - to), spare = (int64_t)least * least - across * across;
            // Edges in one line are a fault only where two corners meet.
            if (along * along >= spare || (across == 0 && along > 0))
                continue;
            int32_t reach = (int32_t)sqrt((double)spare);
            Rect gap = {low.at, MAX(from - reach, MIN(low.from, high.from)), high.at,
                        MIN(to + reach, MAX(low.to, high.to))};
            arrput(*gaps, upright(gap, low_side));
        }
}

void boundary_gaps(const Boundary *boundary, int32_t least, Rect **gaps) {
    find_pairs(boundary, SIDE_RIGHT, least, gaps);
    find_pairs(boundary, SIDE_TOP, least, gaps);
}

void boundary_necks(const Boundary *boundary, int32_t least, Rect **gaps) {
    find_pairs(boundary, SIDE_LEFT, least, gaps);
    find_pairs(boundary, SIDE_BOTTOM, least, gaps);
}
