#include "geom/edges.h"

#include <math.h>

#include "base/array.h"

static bool is_upright(Side side) {
    return side < SIDE_BOTTOM;
}

static bool faces_up_axis(Side side) {
    return side & 1;
}

// Swaps the axes for a bottom or top side, so that all sides can be treated as left or right.
static Rect upright(Rect rect, Side side) {
    return is_upright(side) ? rect : (Rect){rect.y0, rect.x0, rect.y1, rect.x1};
}

// Takes the stretch from `from` to `to` out of the edges from index `first` on.
static void cut_out(Edge **edges, int32_t first, int32_t from, int32_t to) {
    for (int32_t i = LENGTH(*edges) - 1; i >= first; i--) {
        Edge edge = (*edges)[i];
        if (to <= edge.from || from >= edge.to)
            continue;
        arrdelswap(*edges, i);
        if (edge.from < from)
            arrput(*edges, ((Edge){edge.at, edge.from, from}));
        if (to < edge.to)
            arrput(*edges, ((Edge){edge.at, to, edge.to}));
    }
}

// Joins the edges that go on from one another.
static void join_runs(Edge **edges) {
    for (int32_t i = LENGTH(*edges) - 1; i > 0; i--)
        for (Edge *edge = &(*edges)[i], *other = *edges; other < edge; other++)
            if (other->at == edge->at && other->from <= edge->to && edge->from <= other->to) {
                *other = (Edge){edge->at, MIN(edge->from, other->from), MAX(edge->to, other->to)};
                arrdelswap(*edges, i);
                break;
            }
}

static inline void find_side(Edge **edges, Side side, const Rect *rects, Rect window) {
    CLEAR(*edges);
    window = upright(window, side);
    for (int32_t i = 0, count = LENGTH(rects); i < count; i++) {
        Rect rect = upright(rects[i], side);
        Edge edge = {faces_up_axis(side) ? rect.x1 : rect.x0, MAX(rect.y0, window.y0),
                     MIN(rect.y1, window.y1)};
        if (edge.at <= window.x0 || edge.at >= window.x1 || edge.from >= edge.to)
            continue;
        int32_t first = LENGTH(*edges), outside = edge.at - !faces_up_axis(side);
        arrput(*edges, edge);
        for (int32_t k = 0; k < count; k++) {
            Rect other = upright(rects[k], side);
            if (other.x0 <= outside && outside < other.x1)
                cut_out(edges, first, other.y0, other.y1);
        }
    }
    join_runs(edges);
}

void boundary_find(Boundary *boundary, const Rect *rects, Rect window) {
    for (Side side = 0; side < SIDES; side++)
        find_side(&boundary->facing[side], side, rects, window);
}

void boundary_free(Boundary *boundary) {
    for (Side side = 0; side < SIDES; side++)
        arrfree(boundary->facing[side]);
}

double boundary_length(const Boundary *boundary) {
    double length = 0;
    for (Side side = 0; side < SIDES; side++)
        for (int32_t i = 0; i < LENGTH(boundary->facing[side]); i++)
            length += boundary->facing[side][i].to - boundary->facing[side][i].from;
    return length;
}

double cover_perimeter(const Rect *rects) {
    Boundary boundary = {0};
    boundary_find(&boundary, rects, (Rect){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX});
    double length = boundary_length(&boundary);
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
