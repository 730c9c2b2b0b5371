// The connectivity finder: which rectangles are joined by touching.
#ifndef FABVEIL_GEOM_TOUCHING_H
#define FABVEIL_GEOM_TOUCHING_H

#include "geom/rect_index.h"

// Disjoint sets of the numbers below `count`, as an array of parents. Release it with free().
int32_t *sets_new(int32_t count);

static inline int32_t set_of(int32_t *parents, int32_t member) {
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

// The lowest member stands for a set.
static inline void sets_join(int32_t *parents, int32_t a, int32_t b) {
    a = set_of(parents, a);
    b = set_of(parents, b);
    parents[MAX(a, b)] = MIN(a, b);
}

typedef struct {
    Rect rect;
    int32_t layer, owner;
} OwnedRect;

// Joins the sets of every two owners whose rectangles touch on one layer. Reorders `rects`. The
// time is about linear for a few layers, even where most of the rectangles cross each other.
void join_touching(OwnedRect *rects, int32_t count, int32_t *parents);

// The same for one layer, with ids for owners.
void join_touching_on_layer(IndexedRect *rects, int32_t count, int32_t *parents);

#endif
