// The boundary of a set of rectangles, and the places where it comes too near itself.
#ifndef FABVEIL_GEOM_EDGES_H
#define FABVEIL_GEOM_EDGES_H

#include "geom/rect.h"

// The way that an edge faces. side ^ 1 is the opposite one.
typedef enum { SIDE_LEFT, SIDE_RIGHT, SIDE_BOTTOM, SIDE_TOP, SIDES } Side;

// `at` is x for a left or right edge, else y; `from` and `to` run along the other axis.
typedef struct {
    int32_t at, from, to;
} Edge;

// Zeroed at first, and reusable.
typedef struct {
    Edge *facing[SIDES]; // stb_ds arrays of whole straight edges
} Boundary;

// Finds the part of the boundary that lies strictly within `window`. `rects` is an stb_ds array,
// and must hold all the rectangles that touch the window.
void boundary_find(Boundary *boundary, const Rect *rects, Rect window);
void boundary_free(Boundary *boundary);

// The length of the whole boundary of an stb_ds array of rectangles.
double cover_perimeter(const Rect *rects);

// Keeps only the edges of at least this length.
void boundary_keep_long(Boundary *boundary, int32_t length);

// The rectangle on an edge, from `inward` behind it to `outward` before it.
Rect edge_band(Edge edge, Side side, int32_t inward, int32_t outward);

// Append to the stb_ds array `*gaps` the place between each two edges that face each other, or
// for necks turn their backs on each other, at a straight-line distance under `least`.
void boundary_gaps(const Boundary *boundary, int32_t least, Rect **gaps);
void boundary_necks(const Boundary *boundary, int32_t least, Rect **gaps);

#endif
