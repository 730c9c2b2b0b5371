#include "geom/polygon.h"

#include <math.h>

#include "base/array.h"

enum { STAIR_LIMIT = 256 };

typedef struct {
    Point low, high;
    int winding;
    double left, right; // its extent within the present slab
} Edge;

// Cuts the polygon into horizontal slabs, bottom to top.
typedef struct {
    Edge *active;
    int32_t *below, *here; // the rectangles that end at the last slab's top, and at this one's
    Rect **rects;
} Sweep;

static int compare_bottoms(const void *a, const void *b) {
    return COMPARE(((const Edge *)a)->low.y, ((const Edge *)b)->low.y);
}

static int compare_middles(const void *a, const void *b) {
    const Edge *first = a, *second = b;
    int order = COMPARE(first->left + first->right, second->left + second->right);
    return order ? order : COMPARE(first->winding, second->winding);
}

static Edge *rising_edges(const Point *corners, int32_t count) {
    Edge *edges = NULL;
    arrsetcap(edges, (size_t)count);
    for (int32_t i = 0; i < count; i++) {
        Point from = corners[i], to = corners[i + 1 < count ? i + 1 : 0];
        if (from.y != to.y)
            arrput(edges, from.y < to.y ? ((Edge){from, to, 1}) : ((Edge){to, from, -1}));
    }
    SORT(edges, compare_bottoms);
    return edges;
}

static double x_at(const Edge *edge, int32_t y) {
    if (edge->low.x == edge->high.x)
        return edge->low.x;
    return edge->low.x + ((double)edge->high.x - edge->low.x) * ((double)y - edge->low.y) /
                             ((double)edge->high.y - edge->low.y);
}

// Drops the edges that end at `bottom`, and returns how far up the rest can be taken as straight.
static int32_t slab_top(Sweep *sweep, int32_t bottom, int32_t stair) {
    int64_t top = INT32_MAX;
    for (int32_t i = LENGTH(sweep->active) - 1; i >= 0; i--) {
        Edge edge = sweep->active[i];
        if (edge.high.y <= bottom)
            arrdelswap(sweep->active, i);
        else
            top = MIN(top, edge.low.x == edge.high.x ? edge.high.y
                                                     : MIN(edge.high.y, (int64_t)bottom + stair));
    }
    return (int32_t)top;
}

// Lengthens the rectangle below if that is as wide. `*next` walks along those, left to right.
static void add_rect(Sweep *sweep, Rect rect, int32_t *next) {
    if (rect.x0 >= rect.x1)
        return;
    Rect *rects = *sweep->rects;
    while (*next < LENGTH(sweep->below) && rects[sweep->below[*next]].x0 < rect.x0)
        ++*next;
    Rect *below = *next < LENGTH(sweep->below) ? &rects[sweep->below[*next]] : NULL;
    if (below && below->x0 == rect.x0 && below->x1 == rect.x1) {
        below->y1 = rect.y1;
        arrput(sweep->here, sweep->below[*next]);
    } else {
        arrput(sweep->here, LENGTH(rects));
        arrput(*sweep->rects, rect);
    }
}

static void cover_slab(Sweep *sweep, int32_t bottom, int32_t top) {
    foreach (edge, sweep->active) {
        double low = x_at(edge, bottom), high = x_at(edge, top);
        edge->left = MIN(low, high);
        edge->right = MAX(low, high);
    }
    SORT(sweep->active, compare_middles);
    Rect run = {INT32_MIN, bottom, INT32_MIN, top};
    int32_t next = 0, winding = 0;
    for (int32_t i = 0; i < LENGTH(sweep->active); i++) {
        const Edge *edge = &sweep->active[i];
        if (winding == 0 && floor(edge->left) > run.x1) {
            add_rect(sweep, run, &next);
            run.x0 = (int32_t)floor(edge->left);
        }
        run.x1 = MAX(run.x1, (int32_t)ceil(edge->right));
        winding += edge->winding;
    }
    add_rect(sweep, run, &next);
    int32_t *spare = sweep->below;
    sweep->below = sweep->here;
    sweep->here = spare;
    CLEAR(sweep->here);
}

void polygon_to_rects(const Point *corners, int32_t count, int32_t stair, Rect **rects) {
    Edge *edges = rising_edges(corners, count);
    if (!LENGTH(edges)) {
        arrfree(edges);
        return;
    }
    int32_t bottom = edges[0].low.y, summit = bottom;
    for (int32_t i = 0; i < count; i++)
        summit = MAX(summit, corners[i].y);
    stair = (int32_t)MAX(stair, ((int64_t)summit - bottom + STAIR_LIMIT - 1) / STAIR_LIMIT);
    Sweep sweep = {.rects = rects};
    for (int32_t next = 0; bottom < summit;) {
        while (next < LENGTH(edges) && edges[next].low.y == bottom)
            arrput(sweep.active, edges[next++]);
        int32_t top = slab_top(&sweep, bottom, stair);
        top = MIN(top, next < LENGTH(edges) ? edges[next].low.y : summit);
        cover_slab(&sweep, bottom, top);
        bottom = top;
    }
    arrfree(edges);
    arrfree(sweep.active);
    arrfree(sweep.below);
    arrfree(sweep.here);
}

bool polygon_is_slanted(const Point *corners, int32_t count) {
    for (int32_t i = 0, last = count - 1; i < count; last = i++)
        if (corners[i].x != corners[last].x && corners[i].y != corners[last].y)
            return true;
    return false;
}
